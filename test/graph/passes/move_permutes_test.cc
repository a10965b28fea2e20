#include "graph/passes/passes.h"
#include "graph/primitives/concatenate.h"
#include "graph/primitives/pad.h"
#include "graph/primitives/shape_of.h"
#include "graph/primitives/softmax.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

Status move_and_cancel(graph::Graph& graph) {
  WEEBILL_TRY(graph::move_permutes(graph));
  WEEBILL_TRY(graph::cancel_permutes(graph));
  return graph::fold_unquantized_constants(graph);
}

Wire channels_first(Wire x) { return transpose(x, {0, 3, 1, 2}); }
Wire channels_last(Wire x) { return transpose(x, {0, 2, 3, 1}); }
/// As an importer writes it for an NCHW model.
Wire layer(Wire x, size_t inputs) { return channels_first(convolve(channels_last(x), {4, 1, 1, inputs})); }

TEST(MovePermutes, LeavesTransposesOnlyAtTheEdges) {
  Sketch sketch(move_and_cancel);
  const Wire x = layer(sketch.input({kUnknown, 3, kUnknown, 5}), 3);
  const Wire gated = x * unary(xnn_unary_sigmoid, mean(x, -1));
  const Wire joined = sketch.add(graph::kConcatenate, {1}, {gated, x});
  const Wire padded = sketch.add(graph::kPad, {4, 1.5F, {0, 1, 2, 0}, {0, 0, 0, 3}}, {joined});
  EXPECT_EQ(sketch.after_pass(layer(padded, 9)),
            "transpose, convolution, reduce, unary, binary, concatenate, pad, convolution, transpose");
}

TEST(MovePermutes, TransposesConstantsOfAnyLowerRank) {
  Sketch sketch(move_and_cancel);
  const Wire x = layer(sketch.input({2, 3, 4, 4}), 3);
  for (const Shape& shape : {Shape{}, Shape{4}, Shape{4, 1}, Shape{4, 1, 1}, Shape{2, 1, 4, 4}}) {
    EXPECT_EQ(sketch.after_pass(layer(sketch.constant(shape) - x, 4)),
              "transpose, convolution, binary, convolution, transpose");
  }
}

TEST(MovePermutes, KeepsTheOrderOfWhatAReductionLeaves) {
  Sketch sketch(move_and_cancel);
  const Wire x = channels_first(sketch.input({2, 3, 4, 5}));
  EXPECT_EQ(sketch.after_pass(mean(x, 1, false)), "reduce");
  EXPECT_EQ(sketch.after_pass(mean(x, 2, false)), "reduce, transpose");
}

TEST(MovePermutes, ReadsAShapeInItsOldOrder) {
  Sketch sketch(move_and_cancel);
  const Wire x = sketch.input(Shape::unknown(4));
  sketch.feed(x, {2, 0, 4, 5});
  EXPECT_EQ(sketch.after_pass(sketch.add(graph::kShapeOf, {}, {channels_first(x)}, Type{Element::kInt64})), "shape");
}

TEST(MovePermutes, GivesAnOutputOnTheWayItsOwnOrder) {
  Sketch sketch(move_and_cancel);
  const Wire x = unary(xnn_unary_abs, channels_first(sketch.input({2, 3, 4, 5})));
  EXPECT_EQ(sketch.after_pass({x, mean(x, 1, false)}), "unary, reduce, transpose");
}

TEST(MovePermutes, StopsWhereTheOrderMattersOrARankMayDiffer) {
  Sketch sketch(move_and_cancel);
  const Wire x = channels_first(sketch.input({2, 3, 4, 2}));
  EXPECT_EQ(sketch.after_pass(sketch.add(graph::kSoftmax, {}, {x})), "transpose, softmax");
  EXPECT_EQ(sketch.after_pass(x + sketch.input(PartialShape::unranked())), "transpose, binary");
  EXPECT_EQ(sketch.after_pass(x + sketch.constant({3, 1, 1, 1, 1})), "transpose, binary");
}

}  // namespace
}  // namespace weebill::test
