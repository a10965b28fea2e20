#include "graph/passes/passes.h"
#include "test/support/net.h"

namespace weebill::test {
namespace {

void add_upsampling(Net& net, size_t channels, uint32_t stride) {
  const Id x = net.input({2, 3, 4, 5});
  const Id filter = net.constant({channels, 2, 2, 5});
  const Id bias = net.constant({channels});
  const Id y = net.output(net.value());
  EXPECT_SUCCESS(DEFINE(net, xnn_define_deconvolution_2d, 0, 0, 0, 0, 0, 0, 2, 2, stride, stride, 1, 1, 1, 5, channels,
                        0, INFINITY, x, filter, bias, y, 0));
}

TEST(WidenDeconvolutions, KeepsTheBiasAndTheClamp) {
  Net net;
  add_upsampling(net, 3, 2);
  EXPECT_EQ(net.nodes_after(graph::widen_deconvolutions), "convolution, depth_to_space");
  EXPECT_TRUE(net.optimizes_faithfully(1e-6));
}

TEST(WidenDeconvolutions, LeavesManyChannelsAndOverlappingWindows) {
  Net net;
  add_upsampling(net, 5, 2);
  add_upsampling(net, 3, 1);
  EXPECT_EQ(net.nodes_after(graph::widen_deconvolutions), "deconvolution, deconvolution");
}

}  // namespace

}  // namespace weebill::test
