#include "graph/passes/passes.h"
#include "test/support/net.h"

namespace weebill::test {
namespace {

TEST(HalvePrecision, ConvertsOnlyAtTheEdges) {
  Net net;
  const Id y = net.convolve(net.input({1, 4, 4, 3}), {8, 3});
  net.output(net.mean(net.binary(xnn_binary_prelu, y, net.constant({8})), {1}));
  EXPECT_EQ(net.nodes_after(graph::halve_precision), "unary, convolution, unary, binary, reduce, unary");
  const std::vector<Result> exact = Session(net).run();
  for (const uint32_t flags : {0U, WEEBILL_FLAG_NO_OPTIMIZATION}) {
    const std::vector<Result> halved = Session(net, {flags | XNN_FLAG_FORCE_FP16_INFERENCE}).run();
    EXPECT_TRUE(agree(halved, exact, 3e-3));
    EXPECT_FALSE(agree(halved, exact, 1e-5));
  }
}

TEST(HalvePrecision, NamesANodeThatHasNoSuchForm) {
  Net net;
  const Id x = net.input({1, 2, 2, 1});
  const Id maxima = net.output(net.value());
  const Id indices = net.value();
  EXPECT_SUCCESS(DEFINE(net, xnn_define_argmax_pooling_2d, 0, 0, 0, 0, 2, 2, x, maxima, indices, 0));
  EXPECT_TRUE(refused(Session(net, {XNN_FLAG_FORCE_FP16_INFERENCE}).prepare(), "node 0 (argmax_pooling)",
                      xnn_status_unsupported_parameter));
}

}  // namespace

}  // namespace weebill::test
