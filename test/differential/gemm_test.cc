#include <weebill.h>

#include "test/support/batch_case.h"
#include "test/support/gemm_case.h"
#include "test/support/operator.h"

namespace weebill::test {
namespace {

using enum GemmKind;
using enum Library;

/// XNNPACK rounds FP16 sums at every step.
constexpr double kHalfSlack = 3e-2;

Outcome run_on(Library library, GemmCase c, uint64_t seed, bool is_spoiled) {
  Random random(seed);
  Weights w = c.draw_weights(random, library);
  const Trial trial = c.draw_trial(random, w, library);
  if (Random choice(seed); is_spoiled) c.spoil(choice, w);
  ScopedOperator op(library);
  std::vector<std::byte> storage;
  xnn_status status = c.create(library, w, op.out());
  if (status == xnn_status_success) status = c.reshape(library, op, &storage);
  if (status != xnn_status_success || is_spoiled) return {status};
  void* workspace = storage.data() + -bits_as<uintptr_t>(storage.data()) % kCacheLineBytes;
  EXPECT_SUCCESS(c.setup(library, op, w, trial, workspace));
  EXPECT_SUCCESS(XNN(library, xnn_run_operator)(op, nullptr));
  const std::vector<double> expected = c.expected(w, trial);
  return {status, trial.output.values(), expected, w.tolerance(expected)};
}

/// XNNPACK pads by a negative amount where SAME needs none, and can't pack all transposed 4-bit weights.
bool defeats_xnnpack(const GemmCase& c) {
  if (c.type->weights == Element::kInt4) return c.flags != 0 && (!c.type->is_dynamic() || c.shape.depth() % 2 != 0);
  const Window& w = c.shape.window;
  return (c.flags & XNN_FLAG_TENSORFLOW_SAME_PADDING) != 0 &&
         ((c.output_height() - 1) * w.stride_height + (w.height - 1) * w.dilation_height + 1 < c.height ||
          (c.output_width() - 1) * w.stride_width + (w.width - 1) * w.dilation_width + 1 < c.width);
}

void compare(GemmKind kind, size_t count) {
  if (!load_xnnpack()) GTEST_SKIP() << "no XNNPACK";
  Random random(1);
  for (size_t i = 0; i < count * types_of(kind).size(); ++i) {
    const GemmCase c = GemmCase::draw(random, kind, types_of(kind)[i / count]);
    const bool is_spoiled = random.one_in(4);
    SCOPED_TRACE(c.describe() + (is_spoiled ? ", spoiled" : ""));
    const Outcome ours = run_on(kWeebill, c, i, is_spoiled);
    ASSERT_TRUE(is_spoiled || ours.is_right());
    if (defeats_xnnpack(c)) continue;
    const Outcome theirs = run_on(kXnnpack, c, i, is_spoiled);
    if (theirs.status == xnn_status_unsupported_hardware) continue;
    EXPECT_EQ(ours.status, theirs.status) << weebill_last_error();
    if (is_spoiled || theirs.status != xnn_status_success) continue;
    EXPECT_TRUE(ours.agrees_with(theirs.actual, c.type->output == Element::kHalf ? kHalfSlack : ours.tolerance));
  }
}

TEST(GemmBesideXnnpack, Convolution) { compare(kConvolution, 100); }
TEST(GemmBesideXnnpack, Deconvolution) { compare(kDeconvolution, 60); }
TEST(GemmBesideXnnpack, FullyConnected) { compare(kFullyConnected, 60); }
TEST(GemmBesideXnnpack, DynamicFullyConnected) { compare(kDynamicFullyConnected, 60); }

template <class Case>
void compare_batches(void (*spoil)(Random&, Case&)) {
  if (!load_xnnpack()) GTEST_SKIP() << "no XNNPACK";
  Random random(1);
  for (uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(testing::Message() << "case " << seed);
    Case c = Case::draw(random);
    if (random.one_in(4)) spoil(random, c);
    const Outcome theirs = c.run(kXnnpack, seed);
    const Outcome ours = c.run(kWeebill, seed);
    if (theirs.status == xnn_status_unsupported_hardware) continue;
    EXPECT_EQ(ours.status, theirs.status) << weebill_last_error();
    if (ours.status != xnn_status_success || theirs.status != xnn_status_success) continue;
    const bool is_half = ours.tolerance >= rounding_of(PixelType::kF16);
    EXPECT_TRUE(ours.agrees_with(theirs.actual, is_half ? kHalfSlack : ours.tolerance));
  }
}

TEST(GemmBesideXnnpack, BatchMatrixMultiply) {
  compare_batches<MultiplyCase>(
      [](Random& random, MultiplyCase& c) { *random.pick({&c.m, &c.reshape_k, &c.reshape_n}) = 0; });
}

TEST(GemmBesideXnnpack, Attention) {
  compare_batches<AttentionCase>([](Random& random, AttentionCase& c) {
    AttentionShape& shape = c.shape;
    if (random.one_in(3)) {
      c.is_capped = true;
      c.cap = random.pick({0.0F, -1.0F, NAN, INFINITY});
    } else if (random.one_in(4)) {
      shape.key_value_heads = shape.query_heads + 1;
    } else {
      *random.pick({&shape.query_heads, &shape.query_tokens, &shape.key_value_heads, &shape.key_value_tokens,
                    &shape.query_key_channels, &shape.value_channels}) = 0;
    }
  });
}

}  // namespace
}  // namespace weebill::test
