#include "graph/passes/passes.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

Wire sigmoid(Wire x) { return unary(xnn_unary_sigmoid, x); }

TEST(Silu, IsFoundInEitherOrder) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input(PartialShape::unranked());
  EXPECT_EQ(sketch.after_pass(x * sigmoid(x)), "unary");
  sketch.feed(x, {24}, special_activations());
  EXPECT_EQ(sketch.after_pass(sigmoid(x) * x), "unary");
}

TEST(Silu, IsNotFoundInNearMisses) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({3, 8});
  for (const Wire y : {x * sigmoid(sketch.input({3, 8})), x / sigmoid(x), sigmoid(x) / x, x + sigmoid(x),
                       x * unary(xnn_unary_tanh, x)})
    EXPECT_EQ(sketch.after_pass(y), "unary, binary");
  EXPECT_EQ(sketch.after_pass(x * sigmoid(x * 1.702)), "binary, unary, binary");
}

}  // namespace
}  // namespace weebill::test
