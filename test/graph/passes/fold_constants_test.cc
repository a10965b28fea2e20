#include "graph/passes/passes.h"
#include "test/support/net.h"

namespace weebill::test {
namespace {

TEST(FoldConstants, DequantizesAndTransposesWeightsOnce) {
  Net net;
  const Id halves = net.constant({3, 5}, {}, {xnn_datatype_fp16});
  const Id floats = net.value();
  EXPECT_SUCCESS(DEFINE(net, xnn_define_unary, xnn_unary_convert, nullptr, halves, floats, 0));
  const Id filter = net.transpose(floats, {1, 0});
  const Id x = net.input({2, 3});
  const Id y = net.output(net.value());
  EXPECT_SUCCESS(DEFINE(net, xnn_define_fully_connected, -INFINITY, INFINITY, x, filter, kNoId, y, 0));
  EXPECT_EQ(net.nodes_after(graph::fold_constants), "fully_connected");
  EXPECT_TRUE(net.optimizes_faithfully());
}

TEST(FoldConstants, StillWritesAnOutput) {
  Net net;
  net.output(net.unary(xnn_unary_negate, net.unary(xnn_unary_abs, net.constant({2}, {-1, 2}))));
  EXPECT_EQ(net.nodes_after(graph::fold_constants), "unary");
  EXPECT_TRUE(agree(Session(net).run(), {{{2}, {-1, -2}}}));
}

}  // namespace

}  // namespace weebill::test
