#include "graph/passes/passes.h"
#include "test/support/net.h"

namespace weebill::test {
namespace {

TEST(CancelPermutes, RemovesAnInverseAndComposesOthers) {
  Net net;
  const Id planar = net.transpose(net.input({2, 3, 4, 5}), {0, 3, 1, 2});
  net.output(net.unary(xnn_unary_abs, net.transpose(planar, {0, 2, 3, 1})));
  net.output(net.transpose(planar, {1, 0, 3, 2}));
  EXPECT_EQ(net.nodes_after(graph::cancel_permutes), "unary, transpose");
  EXPECT_TRUE(net.optimizes_faithfully());
}

}  // namespace

}  // namespace weebill::test
