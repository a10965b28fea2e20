#include "graph/passes/passes.h"
#include "graph/primitives/matrix_multiply.h"
#include "test/support/net.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

TEST(FoldScalesAndShifts, ScalesTheBiasToo) {
  Net net;
  const Id x = net.input({1, 1, 1, 1}, {3});
  const Id filter = net.constant({2, 1, 1, 1}, {1, 2});
  const Id bias = net.constant({2}, {10, 20});
  const Id y = net.value();
  EXPECT_SUCCESS(DEFINE(net, xnn_define_convolution_2d, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 2, -INFINITY, INFINITY, x,
                        filter, bias, y, 0));
  const Id centred = net.binary(xnn_binary_subtract, y, net.constant({2}, {1, 2}));
  const Id scaled = net.binary(xnn_binary_multiply, net.constant({1, 1, 2}, {2, -1}), centred);
  net.output(net.binary(xnn_binary_subtract, net.constant({}, {1}),
                        net.binary(xnn_binary_divide, scaled, net.constant({1}, {4}))));
  EXPECT_EQ(net.nodes_after(graph::fold_scales_and_shifts), "convolution");
  EXPECT_TRUE(agree(Session(net).run(), {{{1, 1, 1, 2}, {-5, 7}}}));
}

TEST(FoldScalesAndShifts, FindsTheChannelsOfTransposedWeights) {
  Net net;
  net.output(net.binary(xnn_binary_multiply, net.fully_connect(net.input({2, 3}), 5, XNN_FLAG_TRANSPOSE_WEIGHTS),
                        net.constant({5})));
  EXPECT_EQ(net.nodes_after(graph::fold_scales_and_shifts), "fully_connected");
  EXPECT_TRUE(net.optimizes_faithfully(1e-6));
}

TEST(FoldScalesAndShifts, LeavesWhatWouldChangeTheResult) {
  const auto folds = [](Clamp clamp, xnn_binary_operator operation, const Dims& dims, double constant) {
    Net net;
    const Id y = net.convolve(net.input({1, 2, 2, 3}), {.outputs = 2, .clamp = clamp});
    net.output(net.binary(operation, y, net.constant(dims, {constant})));
    return net.nodes_after(graph::fold_scales_and_shifts) == "convolution";
  };
  EXPECT_TRUE(folds({}, xnn_binary_multiply, {2}, 2));
  EXPECT_FALSE(folds({0, 6}, xnn_binary_multiply, {2}, 2));
  EXPECT_FALSE(folds({}, xnn_binary_multiply, {2, 1}, 2));
  EXPECT_FALSE(folds({}, xnn_binary_add, {1, 1, 1, 1, 2}, 2));
  EXPECT_FALSE(folds({}, xnn_binary_divide, {2}, 0));
}

TEST(FoldScalesAndShifts, KeepsEveryRankAndWhatSpecialNumbersDo) {
  Sketch sketch(graph::fold_scales_and_shifts);
  const Wire x = sketch.input(PartialShape::unranked());
  const Wire y = sketch.add(graph::kFullyConnected, {}, {x, sketch.constant({3, 1}), {}});
  for (const Shape& shape : {Shape{1}, Shape{12, 1}, Shape{0, 1}}) {
    sketch.feed(x, shape, shape.rank == 1 ? Sketch::Numbers() : special_numbers());
    EXPECT_EQ(sketch.after_pass(2 - y * sketch.constant({3}, {0, -1, 2})), "fully_connected");
    for (const Wire unfolded : {y + sketch.constant({1, 3}), y * INFINITY, y / 0, y + NAN, 2 / y})
      EXPECT_EQ(sketch.after_pass(unfolded), "fully_connected, binary");
  }
  const Wire without_room_for_bias = sketch.add(graph::kFullyConnected, {}, {x, sketch.constant({3, 1})});
  EXPECT_EQ(sketch.after_pass(without_room_for_bias + 1), "fully_connected, binary");
}

}  // namespace

}  // namespace weebill::test
