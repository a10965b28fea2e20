#include "graph/passes/passes.h"
#include "test/support/net.h"

namespace weebill::test {
namespace {

TEST(MergeSiblings, MergesWholeChainsAndCopiesToOutputs) {
  Net net;
  const Id x = net.input({2, 3});
  for (size_t twin = 0; twin < 2; ++twin) net.output(net.mean(net.unary(xnn_unary_abs, x), {1}));
  EXPECT_EQ(net.nodes_after(graph::merge_siblings), "unary, reduce, copy");
  EXPECT_TRUE(net.optimizes_faithfully());
}

TEST(MergeSiblings, TellsAttributesAndOutputTypesApart) {
  Net net;
  const Id x = net.input({2, 3});
  net.output(net.clamp(x, 0, 1));
  net.output(net.clamp(x, 0, 2));
  for (const int32_t zero_point : {0, 1}) {
    const Id y = net.output(net.value({xnn_datatype_qint8, {zero_point, 0.1F}}));
    EXPECT_SUCCESS(DEFINE(net, xnn_define_unary, xnn_unary_convert, nullptr, x, y, 0));
  }
  EXPECT_EQ(net.nodes_after(graph::merge_siblings), "unary, unary, unary, unary");
}

}  // namespace

}  // namespace weebill::test
