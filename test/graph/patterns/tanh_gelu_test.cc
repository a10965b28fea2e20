#include "graph/passes/passes.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

constexpr double kSlope = 0.7978845608;

Wire gated(Wire x, Wire argument) { return x * 0.5 * (unary(xnn_unary_tanh, argument) + 1); }

TEST(TanhGelu, IsFoundHoweverItCubes) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({kUnknown, 12});
  for (const Sketch::Numbers& numbers : {Sketch::Numbers(), special_activations()}) {
    sketch.feed(x, {4, 12}, numbers);
    for (const Wire cubic :
         {unary(xnn_unary_square, x) * x * 0.044715, 0.044715 * (x * (x * x)), x * (x * (0.0223575 * x)) * 2})
      EXPECT_EQ(sketch.after_pass(gated(x, (x + cubic) * kSlope)), "unary");
    EXPECT_EQ(sketch.after_pass(gated(x, x * kSlope * (1 + 0.044715 * x * x))), "unary");
  }
}

TEST(TanhGelu, IsFoundAfterSumsAndProducts) {
  Sketch sketch(graph::recognize_patterns);
  const Wire a = sketch.input({4, 12});
  for (const Wire x : {a * 0.5 * 3, a + sketch.constant({12}) + 1, a * a * 0.1}) {
    const Wire y = gated(x, (x + x * x * x * 0.044715) * kSlope);
    EXPECT_EQ(sketch.after_pass(y), "binary, binary, unary");
  }
}

TEST(TanhGelu, IsNotFoundInNearMisses) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({4, 12});
  const Wire cube = x * x * x;
  for (const Wire argument : {(x + x * x * 0.044715) * kSlope, (x + cube * x * 0.044715) * kSlope,
                              (x + cube * 0.05) * kSlope, (x - cube * 0.044715) * kSlope, (x + cube * 0.044715) * 0.8})
    EXPECT_TRUE(sketch.gives("binary", gated(x, argument)));
}

}  // namespace
}  // namespace weebill::test
