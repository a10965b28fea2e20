#include "graph/passes/passes.h"
#include "graph/primitives/concatenate.h"
#include "graph/primitives/gather.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/shape_of.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

constexpr int64_t kRest = graph::ReshapeAttributes::kRest;
constexpr int64_t axis(size_t index) { return graph::ReshapeAttributes::size_of_axis(index); }

Wire swap_groups(Wire x) { return transpose(x, {0, 2, 1, 3, 4}); }

/// These put sizes together as PyTorch's exporter does.
Wire size_of(Wire x, double index) {
  const Wire sizes = x.sketch->add(graph::kShapeOf, {}, {x}, Type{Element::kInt64});
  return x.sketch->add(graph::kGather, {0, 0}, {sizes, x.sketch->list({index})});
}
Wire reshape_to(Wire x, const std::vector<Wire>& sizes) {
  return x.sketch->add(graph::kReshapeTo, {true}, {x, x.sketch->add(graph::kConcatenate, {0}, sizes)});
}

TEST(RecognizeShuffles, FindsOneAfterAnother) {
  Sketch sketch(graph::recognize_shuffles);
  const Wire x = sketch.input({kUnknown, 12, 4, 5});
  const Wire once = reshape(swap_groups(reshape(x, {axis(0), 2, kRest, 4, 5})), {axis(0), kRest, 4, 5});
  const Wire twice = reshape(swap_groups(reshape(once, {kRest, 3, 4, 4, 5})), {kRest, 12, 4, 5});
  EXPECT_EQ(sketch.after_pass(twice), "shuffle, shuffle");
}

TEST(RecognizeShuffles, FollowsSizesThatAreReadFromTheInput) {
  Sketch sketch(graph::recognize_shuffles);
  const Wire x = sketch.input({kUnknown, 12, kUnknown, kUnknown});
  const Wire groups = reshape_to(x, {size_of(x, 0), sketch.list({2, 6}), size_of(x, 2), size_of(x, 3)});
  const Wire y = reshape_to(swap_groups(groups), {size_of(x, 0), sketch.list({12}), size_of(x, 2), size_of(x, 3)});
  for (const Shape& shape : {Shape{2, 12, 4, 5}, Shape{1, 12, 1, 1}, Shape{0, 12, 4, 5}, Shape{2, 12, 0, 5}}) {
    sketch.feed(x, shape);
    EXPECT_EQ(sketch.after_pass(y), "shuffle");
  }
}

TEST(RecognizeShuffles, LeavesWhatOnlyLooksLikeOne) {
  Sketch sketch(graph::recognize_shuffles);
  const Wire x = sketch.input({kUnknown, 12, 4, 6});
  const Wire groups = reshape(x, {axis(0), 2, 6, 4, 6});
  const Wire results[] = {reshape(swap_groups(groups), {axis(0), 12, 6, 4}),
                          reshape(transpose(groups, {0, 2, 1, 4, 3}), {axis(0), 12, 4, 6}),
                          reshape(swap_groups(reshape(x, {axis(0), 2, 3, 8, 6})), {axis(0), 12, 4, 6})};
  for (const Wire y : results) EXPECT_EQ(sketch.after_pass(y), "reshape, transpose, reshape");
}

TEST(RecognizeShuffles, LeavesAStatedSizeThatAnEmptyInputNeedNotHave) {
  Sketch sketch(graph::recognize_shuffles);
  const Wire x = sketch.input({kUnknown, 12, kUnknown, 5});
  sketch.feed(x, {0, 12, 7, 5});
  EXPECT_FALSE(sketch.gives("shuffle", reshape(swap_groups(reshape(x, {axis(0), 2, 6, 4, 5})), {axis(0), 12, 4, 5})));
}

}  // namespace
}  // namespace weebill::test
