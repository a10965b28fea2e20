#include "graph/passes/passes.h"
#include "graph/primitives/concatenate.h"
#include "graph/primitives/slice.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

Wire part(Wire x, double begin, double end) {
  return x.sketch->add(graph::kSlice, {{1, {3}}}, {x, x.sketch->list({begin}), x.sketch->list({end})});
}
Wire negated(Wire x) { return unary(xnn_unary_negate, x); }
Wire join(Wire a, Wire b) { return a.sketch->add(graph::kConcatenate, {-1}, {a, b}); }

TEST(RotaryEmbedding, IsFoundWithTablesThatBroadcast) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({kUnknown, 2, kUnknown, 8});
  const Wire turned = join(negated(part(x, 4, 99)), part(x, 0, 4));
  for (const PartialShape& table : {PartialShape{kUnknown, 1, kUnknown, 8}, {kUnknown, 8}})
    EXPECT_EQ(sketch.after_pass(x * sketch.input(table) + turned * sketch.input(table)), "rope");
}

TEST(RotaryEmbedding, IsNotFoundInNearMisses) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({1, 2, 3, 8});
  const Wire other = sketch.input({1, 2, 3, 8});
  const Wire table = sketch.input({3, 8});
  for (const Wire turned :
       {join(negated(part(x, 0, 4)), part(x, 4, 8)), join(part(x, 4, 8), negated(part(x, 0, 4))),
        join(negated(part(x, 3, 8)), part(x, 0, 3)), join(negated(part(other, 4, 8)), part(x, 0, 4))})
    EXPECT_FALSE(sketch.gives("rope", x * table + turned * table));
}

}  // namespace
}  // namespace weebill::test
