#include "graph/passes/passes.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

Wire root(Wire x) { return unary(xnn_unary_square_root, x); }

TEST(RmsNorm, IsFoundAsExportersWriteIt) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({kUnknown, 8});
  const Wire power = mean(unary(xnn_unary_square, x), -1) + 1e-5;
  EXPECT_EQ(sketch.after_pass(x / root(power)), "normalize");
  EXPECT_EQ(sketch.after_pass(x * (1 / root(power))), "normalize");
  EXPECT_EQ(sketch.after_pass(sketch.constant({8}) * (x * unary(xnn_unary_reciprocal_square_root, power))),
            "normalize");
}

TEST(RmsNorm, IsNotFoundInNearMisses) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({8, 8});
  for (const Wire y : {x / root(mean(x * x, 0) + 1e-5), x / root(mean(x * x, -1, false) + 1e-5),
                       x / (mean(x * x, -1) + 1e-5), sketch.input({8, 8}) / root(mean(x * x, -1) + 1e-5)})
    EXPECT_FALSE(sketch.gives("normalize", y));
}

}  // namespace
}  // namespace weebill::test
