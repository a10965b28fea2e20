#include "graph/passes/passes.h"
#include "graph/primitives/dequantize.h"
#include "graph/primitives/gather.h"
#include "graph/primitives/matrix_multiply.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

constexpr Type kBytes{Element::kInt8, graph::Scaling::kPerTensor, 0, 0, 0.01F};

Wire widened(Sketch& sketch, const Shape& shape, const Type& type) {
  return sketch.add(graph::kDequantize, {}, {sketch.constant(shape, {}, type)}, Type{Element::kFloat});
}

TEST(KeepWeightsNarrow, ProductsAndGathersReadLargeWeightsAsTheyAre) {
  for (const Type& type : {kBytes, Type{Element::kUint8, graph::Scaling::kPerTensor, 0, 3, 0.01F}, Type{Element::kHalf},
                           Type{Element::kBFloat16}}) {
    Sketch sketch(graph::keep_weights_narrow);
    const Wire weights = widened(sketch, {256, 64}, type);
    EXPECT_EQ(sketch.after_pass(sketch.add(graph::kFullyConnected, {},
                                           {sketch.input({kUnknown, 64}), weights, sketch.constant({256})})),
              "fully_connected");
    const Wire indices = sketch.input({kUnknown}, {Element::kInt32});
    EXPECT_EQ(sketch.after_pass(sketch.add(graph::kGather, {0, 0}, {weights, indices})), "dequantize");
    sketch.feed(indices, {1}, {256});
    EXPECT_TRUE(sketch.refuses(sketch.add(graph::kGather, {0, 0}, {weights, indices})));
  }
}

TEST(KeepWeightsNarrow, LeavesWhatHasNoKernel) {
  Sketch sketch(graph::keep_weights_narrow);
  const Wire x = sketch.input({2, 64});
  const std::vector<float> scales(256, 0.01F);
  const Type offset{
      .element = Element::kInt8, .scaling = graph::Scaling::kPerChannel, .zero_point = 3, .scales = scales.data()};
  EXPECT_TRUE(
      sketch.gives("dequantize", sketch.add(graph::kFullyConnected, {}, {x, widened(sketch, {256, 64}, offset)})));
  EXPECT_TRUE(sketch.gives("dequantize", sketch.add(graph::kFullyConnected, {},
                                                    {x, widened(sketch, {256, 64}, kBytes), sketch.input({256})})));
}

}  // namespace
}  // namespace weebill::test
