#include "graph/passes/passes.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

Wire silu(Wire x) { return x * unary(xnn_unary_sigmoid, x); }

TEST(Swiglu, IsFoundInEitherOrder) {
  Sketch sketch(graph::recognize_patterns);
  const Wire gate = sketch.input({kUnknown, 8});
  const Wire x = sketch.input({kUnknown, 8});
  EXPECT_EQ(sketch.after_pass(silu(gate) * x), "binary");
  sketch.feed(gate, {3, 8}, special_activations());
  EXPECT_EQ(sketch.after_pass(x * silu(gate)), "binary");
}

TEST(Swiglu, IsNotFoundInNearMisses) {
  Sketch sketch(graph::recognize_patterns);
  const Wire gate = sketch.input({3, 8});
  const Wire x = sketch.input({3, 8});
  for (const Wire y : {silu(gate) + x, silu(gate) / x}) EXPECT_EQ(sketch.after_pass(y), "unary, binary");
}

}  // namespace
}  // namespace weebill::test
