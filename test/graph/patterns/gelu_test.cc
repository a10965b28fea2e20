#include "graph/passes/passes.h"
#include "graph/primitives/generic_elementwise.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

constexpr double kRoot = 1.4142135623730951;

Wire erf(Wire x) { return x.sketch->add(graph::kGenericElementwise, graph::Elementwise::kErf, {x}); }

TEST(Gelu, IsFoundWhereverItHalves) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({kUnknown, 12});
  const Wire gate = erf(x / kRoot) + 1;
  for (const Sketch::Numbers& numbers : {Sketch::Numbers(), special_activations()}) {
    sketch.feed(x, {4, 12}, numbers);
    for (const Wire y : {x * gate * 0.5, x * 0.5 * gate, x * (gate / 2), 0.5 * x * (1 + erf(x * (1 / kRoot)))})
      EXPECT_EQ(sketch.after_pass(y), "unary");
  }
}

TEST(Gelu, IsNotFoundInNearMisses) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({4, 12});
  const Wire curve = erf(x / kRoot);
  for (const Wire y : {x * (curve + 1) * 0.6, x * (curve + 1), x * (curve + 1.001) * 0.5, x * (1 - curve) * 0.5,
                       x * (erf(x / 1.414) + 1) * 0.5, x * (erf(kRoot / x) + 1) * 0.5})
    EXPECT_TRUE(sketch.gives("general", y));
}

}  // namespace
}  // namespace weebill::test
