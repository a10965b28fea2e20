#include "graph/passes/passes.h"
#include "graph/primitives/convolution.h"
#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/pooling.h"
#include "test/support/net.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

TEST(FuseActivations, MakesOneClampOfMaximumMinimumAndClamps) {
  Net net;
  const Id y = net.convolve(net.input({1, 4, 4, 3}), {.outputs = 8, .clamp = {-2, 0.5F}});
  const Id floored = net.binary(xnn_binary_maximum, net.constant({1}, {-0.5}), y);
  net.output(net.clamp(net.binary(xnn_binary_minimum, floored, net.constant({}, {1})), -0.25F, 3));
  EXPECT_EQ(net.nodes_after(graph::fuse_activations), "convolution");
  EXPECT_TRUE(net.optimizes_faithfully());
}

TEST(FuseActivations, LetsTheLastOfTwoDisjointClampsWin) {
  Net net;
  net.output(net.clamp(net.clamp(net.input({2}), -1, 0), 2, 3));
  EXPECT_EQ(net.nodes_after(graph::fuse_activations), "unary");
  EXPECT_TRUE(agree(Session(net).run(), {{{2}, {2, 2}}}));
}

TEST(FuseActivations, ShowsOtherReadersTheUnclampedValue) {
  for (const bool is_output : {false, true}) {
    Net net;
    const Id y = net.convolve(net.input({1, 4, 4, 3}), {8});
    net.output(net.clamp(y, 0, INFINITY));
    net.output(is_output ? y : net.mean(y, {3}));
    EXPECT_EQ(net.nodes_after(graph::fuse_activations),
              is_output ? "convolution, unary" : "convolution, unary, reduce");
    EXPECT_TRUE(net.optimizes_faithfully());
  }
}

TEST(FuseActivations, KeepsWhatSpecialNumbersDo) {
  Sketch sketch(graph::fuse_activations);
  const Wire x = sketch.input({1, 6, 8, 1});
  sketch.feed(x, {1, 6, 8, 1}, special_numbers());
  const Window pair{.width = 2};
  const Wire layers[] = {
      unary(xnn_unary_abs, x),
      convolve(x, {5, 1, 1, 1}),
      sketch.add(graph::kConvolution, {pair, 0, 1, 1, 1}, {x, sketch.constant({1, 1, 2, 1})}),
      sketch.add(graph::kFullyConnected, {}, {x, sketch.constant({3, 1})}),
      sketch.add(graph::kMaxPooling, {pair, 0}, {x}),
      sketch.add(graph::kAveragePooling, {pair, 0}, {x}),
  };
  for (const Wire y : layers) {
    for (const Wire bounded : {binary(xnn_binary_maximum, y, 0.5), binary(xnn_binary_minimum, 2, y),
                               binary(xnn_binary_maximum, y, INFINITY), clamp(clamp(y, -1, 0), 2, 3)})
      EXPECT_FALSE(sketch.gives("binary", bounded));
    EXPECT_TRUE(sketch.gives("binary", binary(xnn_binary_maximum, y, NAN)));
  }
}

TEST(FuseActivations, LeavesABoundThatMayAddAxes) {
  Sketch sketch(graph::fuse_activations);
  const Wire bound = sketch.constant({1, 1, 1, 1});
  EXPECT_EQ(sketch.after_pass(binary(xnn_binary_maximum, sketch.input(PartialShape::unranked()), bound)), "binary");
}

}  // namespace

}  // namespace weebill::test
