#include "graph/passes/passes.h"
#include "graph/primitives/attention.h"
#include "graph/primitives/expand.h"
#include "graph/primitives/reshape.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

using graph::ReshapeAttributes;

Wire attend(Wire query, Wire key, Wire value) {
  return query.sketch->add(graph::kAttention, {0.3F}, {query, transpose(key, {0, 1, 3, 2}), value});
}

/// From two heads to six, along a new axis.
Wire repeated(Wire x, int64_t axis) {
  const Wire split = x.sketch->add(graph::kExpandDims, {1, {axis}}, {x});
  const Wire wide =
      x.sketch->add(graph::kExpand, {}, {split, x.sketch->list({1, axis == 1 ? 3.0 : 1, axis == 2 ? 3.0 : 1, 1, 1})});
  return reshape(wide, {ReshapeAttributes::size_of_axis(0), 6, ReshapeAttributes::size_of_axis(3), 4});
}

TEST(FoldAttentionMoves, ReadsAndWritesTokensFirst) {
  Sketch sketch(graph::fold_attention_moves);
  const auto heads = [&] { return transpose(sketch.input({2, kUnknown, 5, 4}), {0, 2, 1, 3}); };
  EXPECT_EQ(sketch.after_pass(transpose(attend(heads(), heads(), heads()), {0, 2, 1, 3})), "attention");
  EXPECT_EQ(sketch.after_pass(transpose(attend(heads(), heads(), heads()), {1, 0, 2, 3})), "attention, transpose");
}

TEST(FoldAttentionMoves, GroupsOnlyHeadsThatAreRepeatedSideBySide) {
  Sketch sketch(graph::fold_attention_moves);
  const Wire query = sketch.input({kUnknown, 6, 5, 4});
  const Wire key = sketch.input({kUnknown, 2, kUnknown, 4});
  const Wire value = sketch.input({kUnknown, 2, kUnknown, 4});
  EXPECT_EQ(sketch.after_pass(attend(query, repeated(key, 2), repeated(value, 2))), "attention");
  EXPECT_TRUE(sketch.gives("expand", attend(query, repeated(key, 1), repeated(value, 1))));
  EXPECT_TRUE(sketch.gives("expand", attend(query, repeated(key, 2), sketch.input({kUnknown, 6, kUnknown, 4}))));
}

}  // namespace
}  // namespace weebill::test
