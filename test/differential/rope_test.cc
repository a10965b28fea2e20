#include "test/support/operator.h"
#include "test/support/pixels.h"

namespace weebill::test {
namespace {

// XNNPACK has FP16 RoPE only on Arm, so ours is held to its FP32 on the same values.
TEST(RopeBesideXnnpack, GivesTheSameStatusesAndValues) {
  if (!load_xnnpack()) GTEST_SKIP() << "no XNNPACK";
  Random random(1);
  for (int i = 0; i < 200; ++i) {
    const size_t batch = random.between(0, 4);
    const size_t tokens = random.between(0, 9);
    const size_t heads = random.between(0, 9);
    const size_t channels = 2 * random.between(0, 20) + (random.one_in(8) ? 1 : 0);
    const size_t rows = batch * tokens * heads;
    const PixelType our_type = random.pick({PixelType::kF32, PixelType::kF16});
    const std::vector<double> values = random_values(random, our_type, rows * channels);
    const std::vector<double> rotations = random_values(random, our_type, tokens * channels);
    const auto run_on = [&](Library library, PixelType type, const Pixels& output) {
      const Pixels input(type, rows, channels, channels, Edge::kEnd, library);
      const Pixels weights(type, tokens, channels, channels, Edge::kEnd, library);
      input.assign(values);
      weights.assign(rotations);
      const bool is_half = type == PixelType::kF16;
      ScopedOperator op(library);
      EXPECT_SUCCESS((is_half ? xnn_create_rope_nthc_f16 : XNN(library, xnn_create_rope_nthc_f32))(0, op.out()));
      const auto reshape = is_half ? xnn_reshape_rope_nthc_f16 : XNN(library, xnn_reshape_rope_nthc_f32);
      const xnn_status status = reshape(op, batch, tokens, heads, channels, nullptr);
      if (status != xnn_status_success) return status;
      EXPECT_SUCCESS(is_half ? xnn_setup_rope_nthc_f16(op, input.data(), weights.data(), output.data())
                             : XNN(library, xnn_setup_rope_nthc_f32)(op, input.data<float>(), weights.data<float>(),
                                                                     output.data<float>()));
      return XNN(library, xnn_run_operator)(op, nullptr);
    };
    const Pixels ours(our_type, rows, channels, channels);
    const Pixels theirs(PixelType::kF32, rows, channels, channels);
    const xnn_status status = run_on(Library::kXnnpack, PixelType::kF32, theirs);
    ASSERT_EQ(run_on(Library::kWeebill, our_type, ours), status);
    ASSERT_TRUE(status != xnn_status_success || ours.holds(theirs.values(), rounding_of(our_type)));
  }
}

}  // namespace
}  // namespace weebill::test
