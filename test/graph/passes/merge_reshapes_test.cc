#include "graph/passes/passes.h"
#include "test/support/net.h"

namespace weebill::test {
namespace {

TEST(MergeReshapes, LeavesOneOfAChain) {
  Net net;
  net.output(net.reshape(net.copy(net.reshape(net.reshape(net.input({2, 3, 4}), {0}), {4, 0})), {0, 2}));
  EXPECT_EQ(net.nodes_after(graph::merge_reshapes), "reshape");
  EXPECT_TRUE(net.optimizes_faithfully());
}

TEST(MergeReshapes, RemovesThoseThatUndoEachOther) {
  Net net;
  const Id rows = net.unary(xnn_unary_abs, net.reshape(net.input({2, 3, 4}), {0, 4}));
  net.output(net.mean(net.reshape(net.reshape(rows, {0}), {0, 4}), {0}));
  EXPECT_EQ(net.nodes_after(graph::merge_reshapes), "reshape, unary, reduce");
  EXPECT_TRUE(net.optimizes_faithfully());
}

}  // namespace

}  // namespace weebill::test
