#include "graph/passes/passes.h"
#include "graph/primitives/dequantize.h"
#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/pooling.h"
#include "graph/primitives/unary.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

using graph::Scaling;

Type bytes(float scale, int32_t zero_point = 0, Element element = Element::kInt8) {
  return {element, Scaling::kPerTensor, 0, zero_point, scale};
}

class FuseQuantized : public testing::Test {
 protected:
  FuseQuantized() { sketch.steps = 1; }

  static Wire real(Wire x) { return convert(x, {Element::kFloat}); }
  Wire weights(const Shape& shape, const Type& type, const Sketch::Numbers& numbers = {}) {
    return sketch.add(graph::kDequantize, {}, {sketch.constant(shape, numbers, type)}, Type{Element::kFloat});
  }

  /// One output of `depth` terms, each of them `number` squared.
  std::string after_sum(size_t depth, double number, float scale, double bias, float output_scale) {
    const Wire x = sketch.input({1, depth}, bytes(scale));
    sketch.feed(x, {1, depth}, {number});
    const std::vector inputs{real(x), weights({1, depth}, bytes(scale), {number}), sketch.constant({1}, {bias})};
    return sketch.after_pass(convert(sketch.add(graph::kFullyConnected, {}, inputs), bytes(output_scale)));
  }

  static constexpr const char* kUnfused = "unary, dequantize, fully_connected, unary";
  Sketch sketch{graph::fuse_quantized};
};

TEST_F(FuseQuantized, GivesAConvolutionItsIntegerForm) {
  static constexpr float kScales[] = {0.002F, 0.004F, 0, 0.003F};
  const Shape shape{4, 3, 3, 5};
  for (const Type& filter : {bytes(0.003F), bytes(0.003F, -7), bytes(0.003F, 120, Element::kUint8),
                             Type{.element = Element::kInt8, .scaling = Scaling::kPerChannel, .scales = kScales}}) {
    const Wire x = real(sketch.input({kUnknown, 5, 6, 5}, bytes(0.03F, 20, filter.element)));
    const Wire y = convolve(x, weights(shape, filter), shape, sketch.constant({4}, {1, -2, 0, 0.5}));
    EXPECT_EQ(sketch.after_pass(convert(y, bytes(0.2F, 100, filter.element))), "convolution");
  }
}

TEST_F(FuseQuantized, LeavesASumThatMayWrap) {
  EXPECT_EQ(after_sum(64, 127, 1e-4F, 21.47, 0.25F), kUnfused);
  EXPECT_EQ(after_sum(64, 127, 1e-4F, 21.4, 0.25F), "fully_connected");
  EXPECT_EQ(after_sum(64, 127, 1e-4F, -30, 0.25F), kUnfused);
  EXPECT_EQ(after_sum(140000, -128, 1e-4F, 0, 0.25F), kUnfused);
  // Its depth is no reason where the weights are small.
  EXPECT_EQ(after_sum(140000, 1, 1e-2F, 0, 0.25F), "fully_connected");
}

TEST_F(FuseQuantized, LeavesABiasThatWouldMoveByMoreThanHalfAStep) {
  EXPECT_EQ(after_sum(4, 0, 1, 0.4, 0.01F), kUnfused);
  EXPECT_EQ(after_sum(4, 0, 1, 1, 0.01F), "fully_connected");
  EXPECT_EQ(after_sum(4, 0, 1, 0.4, 1), "fully_connected");
  EXPECT_EQ(after_sum(4, 0, 1, INFINITY, 1), kUnfused);
}

TEST_F(FuseQuantized, LeavesWeightsWithAScaleOfZeroOrAnotherSign) {
  const Wire x = real(sketch.input({2, 8}, bytes(0.03F)));
  for (const Type& filter : {bytes(0), bytes(0.003F, 128, Element::kUint8)}) {
    const Wire y = sketch.add(graph::kFullyConnected, {}, {x, weights({3, 8}, filter)});
    EXPECT_EQ(sketch.after_pass(convert(y, bytes(0.1F))), kUnfused);
  }
}

TEST_F(FuseQuantized, MovesIntegersAndDropsARoundTrip) {
  sketch.steps = 0;
  const Wire x = sketch.input({kUnknown, 4, 5}, bytes(0.1F, 3));
  EXPECT_EQ(sketch.after_pass(convert(transpose(real(x), {2, 0, 1}), bytes(0.1F, 3))), "transpose, copy");
}

TEST_F(FuseQuantized, KeepsHowTiesGoFromOneScaleToAnother) {
  sketch.steps = 0;
  const Wire x = sketch.input({2000}, bytes(0.01F));
  EXPECT_EQ(sketch.after_pass(convert(real(x), bytes(0.02F, 1))), "unary");
  const auto dividing = graph::UnaryAttributes::quantizing_by_division();
  EXPECT_EQ(sketch.after_pass(sketch.add(graph::kUnary, dividing, {real(x)}, bytes(0.02F, 1))), "unary");
}

TEST_F(FuseQuantized, FusesArithmeticUnlessItsRealResultIsNeeded) {
  const Wire a = real(sketch.input({3, 8}, bytes(0.1F, 3)));
  const Wire sum = a + real(sketch.input({8}, bytes(0.05F, -9)));
  const Wire y = convert(sum, bytes(0.15F));
  EXPECT_EQ(sketch.after_pass(y), "binary");
  EXPECT_EQ(sketch.after_pass({y, sum}), "unary, unary, binary, unary");
  EXPECT_EQ(sketch.after_pass(convert(a + 1, bytes(0.15F))), "unary, binary, unary");
}

TEST_F(FuseQuantized, LeavesAnAverageThatWouldCountItsPadding) {
  const Type type = bytes(0.1F, 100, Element::kUint8);
  const Wire x = real(sketch.input({1, 4, 4, 2}, type));
  const auto average = [&](uint32_t pad_top) {
    const Wire y = sketch.add(graph::kAveragePooling, {{.pad_top = pad_top, .height = 2, .width = 2}, 0}, {x});
    return sketch.after_pass(convert(y, type));
  };
  EXPECT_EQ(average(0), "average_pooling");
  EXPECT_EQ(average(1), "unary, average_pooling, unary");
}

}  // namespace
}  // namespace weebill::test
