#include "graph/passes/passes.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

Wire root(Wire x) { return unary(xnn_unary_square_root, x); }

Wire layer_norm(Wire x, int64_t axis) {
  const Wire centred = x - mean(x, axis);
  return centred / root(mean(centred * centred, axis) + 1e-3);
}

TEST(LayerNorm, IsFoundWithASquareOrAReciprocalRoot) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({kUnknown, 5, 40});
  const Wire centred = x - mean(x, 2);
  const Wire variance = 1e-3 + mean(unary(xnn_unary_square, centred), -1);
  for (const Wire y :
       {layer_norm(x, -1), centred / root(variance), unary(xnn_unary_reciprocal_square_root, variance) * centred})
    EXPECT_EQ(sketch.after_pass(y), "normalize");
  EXPECT_EQ(sketch.after_pass(layer_norm(x + sketch.constant({40}) + 1, -1)), "binary, binary, normalize");
}

TEST(LayerNorm, HoldsForEveryShapeAndNumber) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input(PartialShape::unranked());
  const Wire y = layer_norm(x, -1);
  for (const Shape& shape : {Shape{7}, Shape{3, 1}, Shape{3, 0}, Shape{0, 3}, Shape{2, 3, 4}}) {
    sketch.feed(x, shape);
    EXPECT_EQ(sketch.after_pass(y), "normalize");
  }
  sketch.feed(x, {4, 2}, {1, NAN, INFINITY, 2, -INFINITY, INFINITY, 3, 4});
  EXPECT_EQ(sketch.after_pass(y), "normalize");
  sketch.feed(x, {});
  EXPECT_TRUE(sketch.refuses(y));
}

TEST(LayerNorm, IsNotFoundAlongAnAxisThatMayNotBeTheLast) {
  Sketch sketch(graph::recognize_patterns);
  for (const PartialShape& shape : {PartialShape{2, 3, 4}, PartialShape::unranked()}) {
    for (const int64_t axis : {-2, 0, 1})
      EXPECT_FALSE(sketch.gives("normalize", layer_norm(sketch.input(shape), axis)));
  }
}

TEST(LayerNorm, IsNotFoundInNearMisses) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({4, 4});
  const Wire centred = x - mean(x, -1);
  const Wire variance = mean(centred * centred, -1);
  const Wire deviation = root(variance + 1e-3);
  for (const Wire y : {x / deviation, (mean(x, -1) - x) / deviation, centred * deviation, deviation / centred,
                       centred / (root(variance) + 0.1), centred / root(mean(x * x, -1) + 1e-3),
                       centred / root(mean(centred * centred, -1, false) + 1e-3),
                       centred / root(variance + sketch.constant({4}, {1, 2})),
                       centred / root(variance + sketch.constant({1, 1, 1}, {1}))})
    EXPECT_FALSE(sketch.gives("normalize", y));
}

}  // namespace
}  // namespace weebill::test
