#include "graph/passes/passes.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

// How formulas match. Each pattern has its own tests in ../patterns.

Wire sigmoid(Wire x) { return unary(xnn_unary_sigmoid, x); }

TEST(RecognizePatterns, GathersConstantsFromAnyGrouping) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({3, 8});
  EXPECT_EQ(sketch.after_pass(x * 4 * (sigmoid(x) / 2) * 0.5), "unary");
}

TEST(RecognizePatterns, LeavesThePiecesThatOthersRead) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({3, 8});
  const Wire gate = sigmoid(x);
  EXPECT_EQ(sketch.after_pass({x * gate, gate}), "unary, unary");
}

TEST(RecognizePatterns, KeepsAConstantThatMayAddAxes) {
  Sketch sketch(graph::recognize_patterns);
  const auto silu = [&](const PartialShape& shape, const Shape& of_one) {
    const Wire x = sketch.input(shape);
    const Wire scaled = x * sketch.constant(of_one, {1});
    return sketch.after_pass(scaled * sigmoid(x));
  };
  EXPECT_EQ(silu({3, 8}, {1, 1}), "unary");
  EXPECT_EQ(silu({3, 8}, {1, 1, 1}), "binary, unary, binary");
  EXPECT_EQ(silu(PartialShape::unranked(), {1, 1, 1, 1}), "binary, unary, binary");
}

TEST(RecognizePatterns, DoesNotCancelZeroAgainstInfinity) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({3, 8});
  EXPECT_TRUE(sketch.gives("binary", x * 0 * sigmoid(x) * INFINITY));
}

TEST(RecognizePatterns, AllowsForTheRoundingOfHalves) {
  Sketch sketch(graph::recognize_patterns);
  sketch.tolerance = 2e-3;
  const Wire x = sketch.input({3, 8}, {Element::kHalf});
  EXPECT_EQ(sketch.after_pass(x * clamp(x + 3, 0, 6) * (1.0 / 6)), "unary");
}

TEST(RecognizePatterns, LeavesIntegers) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({3, 8}, {Element::kInt32});
  EXPECT_EQ(sketch.after_pass(x * clamp(x + 3, 0, 6) / 6), "binary, unary, binary, binary");
}

TEST(RecognizePatterns, GivesUpOnALongChainOfSharedProducts) {
  Sketch sketch(graph::recognize_patterns);
  Wire x = sketch.input({2});
  sketch.feed(x, {2}, {1, 0});
  for (size_t link = 0; link < 200; ++link) x = x * x * 1;
  EXPECT_FALSE(sketch.gives("unary", x));
}

}  // namespace
}  // namespace weebill::test
