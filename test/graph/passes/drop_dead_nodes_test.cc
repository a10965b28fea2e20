#include "graph/passes/passes.h"
#include "test/support/net.h"

namespace weebill::test {
namespace {

TEST(DropDeadNodes, KeepsWhatOutputsAndStateNeed) {
  Net net;
  const Id x = net.input({2, 3});
  const Id state = net.state({2, 3});
  net.transpose(net.mean(x, {0}), {1, 0});
  net.output(net.copy(net.unary(xnn_unary_abs, x)));
  EXPECT_SUCCESS(DEFINE(net, xnn_define_softmax, x, state, 0));
  EXPECT_EQ(net.nodes_after(graph::drop_dead_nodes), "unary, copy, softmax");
}

}  // namespace

}  // namespace weebill::test
