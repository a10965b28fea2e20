#include "graph/passes/passes.h"
#include "test/support/net.h"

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

}  // namespace

}  // namespace weebill::test
