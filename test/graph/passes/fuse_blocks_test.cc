#include "graph/passes/passes.h"
#include "test/support/net.h"

namespace weebill::test {
namespace {

TEST(FuseBlocks, JoinsAWholeBlockRoundOtherNodes) {
  Net net;
  const Id x = net.input({1, 6, 6, 4});
  const Id wide = net.unary(xnn_unary_hardswish, net.convolve(x, {16}));
  const Id shortcut = net.copy(x);
  const Id sum = net.binary(xnn_binary_add, shortcut, net.convolve(net.depthwise(wide, 3), {4}));
  net.output(net.convolve(net.depthwise(sum, 5, 2), {4}));
  EXPECT_EQ(net.nodes_after(graph::fuse_blocks),
            "copy, convolution + unary + convolution + convolution + binary, convolution + convolution");
  EXPECT_TRUE(net.optimizes_faithfully());
}

TEST(FuseBlocks, StopsAtAValueThatOthersRead) {
  Net net;
  net.output(net.convolve(net.depthwise(net.output(net.convolve(net.input({1, 6, 6, 4}), {16})), 3), {4}));
  EXPECT_EQ(net.nodes_after(graph::fuse_blocks), "convolution, convolution + convolution");
}

}  // namespace

}  // namespace weebill::test
