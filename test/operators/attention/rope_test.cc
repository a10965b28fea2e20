#include "test/support/allocator.h"
#include "test/support/operator.h"
#include "test/support/pixels.h"
#include "test/support/rope_reference.h"

namespace weebill::test {
namespace {

TEST(Rope, MatchesPlainLoopsAsShapesChange) {
  Random random(1);
  for (const PixelType type : {PixelType::kF32, PixelType::kF16}) {
    const bool is_half = type == PixelType::kF16;
    ScopedOperator op;
    ASSERT_SUCCESS((is_half ? xnn_create_rope_nthc_f16 : xnn_create_rope_nthc_f32)(0, op.out()));
    for (int i = 0; i < 40; ++i) {
      const bool threaded = i == 0;
      const size_t batch = threaded ? 3 : random.between(0, 3);
      const size_t tokens = threaded ? 61 : random.between(1, 5);
      const size_t heads = threaded ? 5 : random.between(1, 4);
      const size_t channels = threaded ? 66 : 2 * random.between(1, 40);
      const Pixels input(type, batch * tokens * heads, channels, channels, random.edge());
      const Pixels weights(type, tokens, channels, channels, random.edge());
      const Pixels output(type, batch * tokens * heads, channels, channels, random.edge());
      input.assign(random_values(random, type, batch * tokens * heads * channels));
      weights.assign(random_values(random, type, tokens * channels));
      ASSERT_SUCCESS((is_half ? xnn_reshape_rope_nthc_f16 : xnn_reshape_rope_nthc_f32)(op, batch, tokens, heads,
                                                                                       channels, nullptr));
      ASSERT_SUCCESS(
          is_half ? xnn_setup_rope_nthc_f16(op, input.data(), weights.data(), output.data())
                  : xnn_setup_rope_nthc_f32(op, input.data<float>(), weights.data<float>(), output.data<float>()));
      ASSERT_TRUE(threaded ? runs_alike_on_any_threads(op, output.bytes()) : succeeded(xnn_run_operator(op, nullptr)));
      ASSERT_TRUE(output.holds(rope_reference(input.values(), weights.values(), heads, channels), rounding_of(type)));
    }
  }
}

TEST(Rope, NamesBadArgumentsAndSurvivesFailedAllocations) {
  fail_each_allocation([] { return xnn_create_rope_nthc_f32(0, ScopedOperator().out()); });
  ScopedOperator op;
  ASSERT_SUCCESS(xnn_create_rope_nthc_f32(0, op.out()));
  EXPECT_TRUE(refused(xnn_reshape_rope_nthc_f32(op, 1, 0, 1, 2, nullptr), "tokens is 0"));
  EXPECT_TRUE(refused(xnn_reshape_rope_nthc_f32(op, 1, 1, 0, 2, nullptr), "heads is 0"));
  EXPECT_TRUE(refused(xnn_reshape_rope_nthc_f32(op, 1, 1, 1, 0, nullptr), "channels is 0"));
  EXPECT_TRUE(
      refused(xnn_reshape_rope_nthc_f32(op, 1, 1, 1, 3, nullptr), "channels is 3", xnn_status_unsupported_parameter));
  EXPECT_TRUE(refused(xnn_reshape_rope_nthc_f32(op, SIZE_MAX / 4, 1, 1, 2, nullptr), "overflows"));
  ASSERT_SUCCESS(xnn_reshape_rope_nthc_f32(op, 1, 1, 1, 2, nullptr));
  float tensor[2] = {};
  EXPECT_TRUE(refused(xnn_setup_rope_nthc_f32(op, tensor, nullptr, tensor), "weights is NULL"));
}

}  // namespace
}  // namespace weebill::test
