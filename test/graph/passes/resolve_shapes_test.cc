#include "graph/passes/passes.h"
#include "graph/primitives/concatenate.h"
#include "graph/primitives/gather.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/shape_of.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

Wire size_of(Wire x, double axis) {
  return x.sketch->add(graph::kGather, {0, 0},
                       {x.sketch->add(graph::kShapeOf, {}, {x}, Type{Element::kInt64}), x.sketch->list({axis})});
}

Wire reshape_to(Wire x, const std::vector<Wire>& sizes) {
  return x.sketch->add(graph::kReshapeTo, {false}, {x, x.sketch->add(graph::kConcatenate, {0}, sizes)});
}

TEST(ResolveShapes, AReshapeTakesItsInputsOwnSizes) {
  Sketch sketch(graph::resolve_shapes);
  const Wire x = sketch.input({kUnknown, kUnknown, 8});
  const Wire y = unary(xnn_unary_abs, x);
  EXPECT_EQ(sketch.after_pass(reshape_to(y, {size_of(x, 0), size_of(x, 1), sketch.list({2, 4})})), "unary, reshape");
  EXPECT_EQ(sketch.after_pass(reshape_to(sketch.input({16}), {size_of(x, 2), sketch.list({2})})), "reshape_to");
}

TEST(ResolveShapes, SizesThatMayDifferStayApart) {
  Sketch sketch(graph::resolve_shapes);
  const Wire x = sketch.input({kUnknown, 8});
  const Wire other = sketch.input({kUnknown, 8});
  const Wire y = reshape_to(x, {size_of(other, 0), sketch.list({-1})});
  const Wire sum = reshape_to(x + other, {size_of(other, 0), sketch.list({-1})});
  sketch.feed(other, {1, 8});
  EXPECT_TRUE(sketch.gives("shape", y));
  EXPECT_EQ(sketch.shape_of(sum), Shape({1, 24}));
  EXPECT_TRUE(sketch.gives("reshape_to", sum));
}

}  // namespace
}  // namespace weebill::test
