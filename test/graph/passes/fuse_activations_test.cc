#include "graph/passes/passes.h"
#include "test/support/net.h"

namespace weebill::test {
namespace {

TEST(FuseActivations, MakesOneClampOfMaximumMinimumAndClamps) {
  Net net;
  const Id y = net.convolve(net.input({1, 4, 4, 3}), {.outputs = 8, .clamp = {-2, 0.5F}});
  const Id floored = net.binary(xnn_binary_maximum, net.constant({1}, {-0.5}), y);
  net.output(net.clamp(net.binary(xnn_binary_minimum, floored, net.constant({}, {1})), -0.25F, 3));
  EXPECT_EQ(net.nodes_after(graph::fuse_activations), "convolution");
  EXPECT_TRUE(net.optimizes_faithfully());
}

TEST(FuseActivations, LetsTheLastOfTwoDisjointClampsWin) {
  Net net;
  net.output(net.clamp(net.clamp(net.input({2}), -1, 0), 2, 3));
  EXPECT_EQ(net.nodes_after(graph::fuse_activations), "unary");
  EXPECT_TRUE(agree(Session(net).run(), {{{2}, {2, 2}}}));
}

TEST(FuseActivations, ShowsOtherReadersTheUnclampedValue) {
  for (const bool is_output : {false, true}) {
    Net net;
    const Id y = net.convolve(net.input({1, 4, 4, 3}), {8});
    net.output(net.clamp(y, 0, INFINITY));
    net.output(is_output ? y : net.mean(y, {3}));
    EXPECT_EQ(net.nodes_after(graph::fuse_activations),
              is_output ? "convolution, unary" : "convolution, unary, reduce");
    EXPECT_TRUE(net.optimizes_faithfully());
  }
}

}  // namespace

}  // namespace weebill::test
