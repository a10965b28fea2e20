#include "graph/passes/passes.h"
#include "graph/primitives/normalize.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

Wire normalize(Wire x, int32_t axis = -1, Wire scale = {}, uint32_t centres = 1) {
  return x.sketch->add(graph::kNormalize, {axis, 0.1F, centres}, {x, scale, {}});
}

TEST(NormScaleAndShift, TakesEitherOrBoth) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({kUnknown, 8});
  const Wire scale = sketch.constant({8});
  const Wire shift = sketch.constant({8});
  for (const Wire y : {normalize(x) * scale + shift, shift + scale * normalize(x), normalize(x) * scale,
                       normalize(x) + shift, normalize(x, -1, sketch.input({8})) + shift})
    EXPECT_EQ(sketch.after_pass(y), "normalize");
}

TEST(NormScaleAndShift, BroadcastsARowThatTurnsOutToHaveOneElement) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input(PartialShape::unranked());
  const Wire vector = sketch.constant({8});
  for (const Wire y : {normalize(x) * vector + vector, normalize(x, -1, {}, 0) * vector, normalize(x) + vector}) {
    for (const Shape& shape : {Shape{3, 8}, Shape{3, 1}, Shape{1}, Shape{0, 1}}) {
      sketch.feed(x, shape);
      EXPECT_EQ(sketch.after_pass(y), "normalize");
    }
    sketch.feed(x, {3, 4});
    EXPECT_TRUE(sketch.refuses(y));
  }
  // A norm's own scale never broadcast it.
  sketch.feed(x, {3, 1});
  EXPECT_TRUE(sketch.refuses(normalize(x, -1, vector) + vector));
}

TEST(NormScaleAndShift, IsNotFoundInNearMisses) {
  Sketch sketch(graph::recognize_patterns);
  const Wire x = sketch.input({8, 8});
  const Wire vector = sketch.constant({8});
  for (const Wire y :
       {(normalize(x) + vector) * vector, normalize(x) * vector * vector, normalize(x) / vector, normalize(x) - vector,
        normalize(x, 0) * vector, normalize(x) * sketch.constant({8, 1}), normalize(x) * sketch.constant({1, 1, 8}),
        normalize(x) * sketch.input({8}), normalize(sketch.input({8, 1})) * vector})
    EXPECT_EQ(sketch.after_pass(y), "normalize, binary");
  const Wire shared = normalize(x);
  EXPECT_EQ(sketch.after_pass({shared * vector, shared}), "normalize, binary");
}

}  // namespace
}  // namespace weebill::test
