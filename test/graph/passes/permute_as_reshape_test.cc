#include "graph/passes/passes.h"
#include "test/support/net.h"

namespace weebill::test {
namespace {

TEST(PermuteAsReshape, TakesAxesThatAreAlwaysOne) {
  Net net;
  const Id x = net.input({2, 3, 4, 5});
  net.output(net.transpose(net.mean(net.convolve(x, {6}), {1, 2}), {0, 3, 1, 2}));
  EXPECT_EQ(net.nodes_after(graph::permute_as_reshape), "convolution, reduce, reshape");
  EXPECT_TRUE(net.optimizes_faithfully());
}

TEST(PermuteAsReshape, LeavesAxesThatMayGrow) {
  Net net;
  const Id x = net.input({1, 3});
  net.output(net.transpose(x, {1, 0}));
  EXPECT_EQ(net.nodes_after(graph::permute_as_reshape), "transpose");
}

}  // namespace

}  // namespace weebill::test
