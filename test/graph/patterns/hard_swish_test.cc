#include "graph/passes/passes.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

TEST(HardSwish, IsFoundWhereverItDividesBySix) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({kUnknown, 12});
  const Wire gate = clamp(x + 3, 0, 6);
  for (const Sketch::Numbers& numbers : {Sketch::Numbers(), special_activations()}) {
    sketch.feed(x, {4, 12}, numbers);
    for (const Wire y : {x * gate / 6, gate / 6 * x, x * (1.0 / 6) * gate, x * clamp(x * (1.0 / 6) + 0.5, 0, 1),
                         clamp((3 + x) / 6, 0, 1) * x})
      EXPECT_EQ(sketch.after_pass(y), "unary");
  }
}

TEST(HardSwish, IsFoundAfterAScaleAndAShift) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = (sketch.input({4, 12}) * 2 + 1) * 0.5;
  EXPECT_EQ(sketch.after_pass(x * clamp(x + 3, 0, 6) / 6), "binary, binary, binary, unary");
}

TEST(HardSwish, IsNotFoundInNearMisses) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({4, 12});
  for (const Wire y : {x * clamp(x + 3, 0, 6) / 5, x * clamp(x + 2, 0, 6) / 6, x * clamp(x + 3, -1, 6) / 6,
                       x * clamp(x + 3, 0, INFINITY) / 6, x * clamp(3 - x, 0, 6) / 6, x * clamp(x * 0.2 + 0.5, 0, 1),
                       sketch.input({4, 12}) * clamp(x + 3, 0, 6) / 6})
    EXPECT_TRUE(sketch.gives("binary", y));
}

}  // namespace
}  // namespace weebill::test
