#include "graph/passes/passes.h"
#include "graph/primitives/pad.h"
#include "graph/primitives/pooling.h"
#include "test/support/net.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

TEST(FoldPads, KeepsEachSideOfAnUnevenPad) {
  Net net;
  const Id padded = net.pad(net.input({1, 5, 6, 3}), {0, 1, 2, 0}, {0, 3, 0, 0});
  net.output(net.convolve(padded, {.outputs = 4, .size = 3, .stride = 2, .padding = {1, 0, 0, 2}}));
  EXPECT_EQ(net.nodes_after(graph::fold_pads), "convolution");
  EXPECT_TRUE(net.optimizes_faithfully(1e-6));
}

TEST(FoldPads, LeavesZerosBeforeMaxPooling) {
  Net net;
  net.output(net.max_pool(net.pad(net.input({1, 2, 2, 1}, {-1, -2, -3, -4}), {0, 0, 0, 0}, {0, 1, 1, 0}), 2, 1));
  EXPECT_EQ(net.nodes_after(graph::fold_pads), "pad, max_pooling");
  EXPECT_TRUE(agree(Session(net).run(), {{{1, 2, 2, 1}, {-1, 0, 0, 0}}}));
}

TEST(FoldPads, HandsMinusInfinityToMaxPooling) {
  Net net;
  net.output(net.max_pool(net.pad(net.input({1, 4, 4, 2}), {0, 1, 0, 0}, {0, 1, 1, 0}, -INFINITY), 2, 1));
  EXPECT_EQ(net.nodes_after(graph::fold_pads), "max_pooling");
  EXPECT_TRUE(net.optimizes_faithfully());
}

TEST(FoldPads, LeavesZerosThatAnAverageCounts) {
  Net net;
  const Id padded = net.pad(net.input({1, 2, 2, 1}, {1}), {0, 0, 0, 0}, {0, 1, 1, 0});
  const Id y = net.output(net.value());
  EXPECT_SUCCESS(DEFINE(net, xnn_define_average_pooling_2d, 0, 0, 0, 0, 2, 2, 1, 1, -INFINITY, INFINITY, padded, y, 0));
  EXPECT_TRUE(agree(Session(net).run(), {{{1, 2, 2, 1}, {1, 0.5, 0.5, 0.25}}}));
}

TEST(FoldPads, LeavesOtherValuesOtherAxesAndSamePadding) {
  Net net;
  const Id x = net.input({1, 5, 6, 3});
  net.output(net.convolve(net.pad(x, {0, 1, 1, 0}, {0, 1, 1, 0}, 1), {4}));
  net.output(net.convolve(net.pad(x, {0, 1, 1, 1}, {0, 1, 1, 0}), {4}));
  net.output(net.convolve(net.pad(x, {0, 1, 1, 0}, {0, 1, 1, 0}), {4, 3}));
  EXPECT_EQ(net.nodes_after(graph::fold_pads), "pad, convolution, pad, convolution, pad, convolution");
}

TEST(FoldPads, TakesAnImageThatIsNothingButPadding) {
  Sketch sketch(graph::fold_pads);
  const Wire x = sketch.input({1, kUnknown, kUnknown, 2});
  const auto padded = [&](float value) { return sketch.add(graph::kPad, {4, value, {0, 1, 1}, {0, 1, 1}}, {x}); };
  const Wire pooled = sketch.add(graph::kMaxPooling, {{.height = 2, .width = 2}, 0}, {padded(-INFINITY)});
  for (const Shape& shape : {Shape{1, 0, 3, 2}, Shape{1, 3, 0, 2}, Shape{1, 0, 0, 2}, Shape{1, 3, 4, 2}}) {
    sketch.feed(x, shape, special_numbers());
    EXPECT_EQ(sketch.after_pass(convolve(padded(0), {3, 2, 2, 2})), "convolution");
    EXPECT_EQ(sketch.after_pass(pooled), "max_pooling");
  }
  sketch.feed(x, {1, 0, 3, 2});
  EXPECT_TRUE(sketch.refuses(convolve(padded(0), {3, 3, 3, 2})));
}

}  // namespace

}  // namespace weebill::test
