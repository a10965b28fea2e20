#include "graph/passes/passes.h"
#include "graph/primitives/reshape.h"
#include "test/support/net.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

TEST(MergeReshapes, LeavesOneOfAChain) {
  Net net;
  net.output(net.reshape(net.copy(net.reshape(net.reshape(net.input({2, 3, 4}), {0}), {2, 0})), {0, 4}));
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

constexpr int64_t kRest = graph::ReshapeAttributes::kRest;
constexpr int64_t kBatch = graph::ReshapeAttributes::size_of_axis(0);

TEST(MergeReshapes, KeepsOneThatRefusesSomeInputs) {
  Sketch sketch(graph::merge_reshapes);
  const Wire x = sketch.input({kUnknown, 6});
  EXPECT_EQ(sketch.after_pass(reshape(reshape(x, {kBatch, 2, 3}), {kRest})), "reshape");
  EXPECT_EQ(sketch.after_pass(reshape(reshape(x, {kRest, 3}), {kRest})), "reshape");
  EXPECT_EQ(sketch.after_pass(reshape(reshape(x, {2, 9}), {18})), "reshape");
  const Wire firsts[] = {reshape(x, {1, 6}), reshape(x, {kRest, 4}), reshape(x, {kBatch, kBatch, 6}),
                         sketch.add(graph::kSqueeze, {1, {0}}, {x})};
  for (const Wire first : firsts) EXPECT_TRUE(sketch.refuses(reshape(first, {kRest})));
}

TEST(MergeReshapes, KeepsWhatTheRestBecomesBesideASizeOfZero) {
  Sketch sketch(graph::merge_reshapes);
  const Wire x = sketch.input({kUnknown, 6});
  sketch.feed(x, {0, 6});
  EXPECT_EQ(sketch.after_pass(unary(xnn_unary_abs, reshape(x, {kBatch, kRest}))), "reshape, unary");
  EXPECT_EQ(sketch.after_pass(unary(xnn_unary_abs, reshape(x, {kRest, 6}))), "unary");
}

}  // namespace

}  // namespace weebill::test
