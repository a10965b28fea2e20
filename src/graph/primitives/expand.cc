#include "graph/primitives/expand.h"

#include "graph/primitives/support/axis_map.h"
#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/primitives/support/strided_read.h"

namespace weebill::graph {
namespace {

/// Sizes or counts, as far as they are known.
Status read_sizes(const Value& list, PartialShape& result) {
  const size_t count = list.shape.elements();
  result = PartialShape::unranked();
  if (count == kUnknown) return kSuccess;
  if (count > kMaxRank) return invalid("it makes %zu dimensions, above the limit of %zu", count, kMaxRank);
  Shape sizes = Shape::unknown(count);
  for (size_t axis = 0; has_contents(list) && axis < count; ++axis) {
    if (number_at(list, axis) < 0) return invalid("the size of axis %zu is negative", axis);
    sizes[axis] = to_size(number_at(list, axis));
  }
  result = sizes;
  return kSuccess;
}

Status infer_expand(RankedNode node) {
  PartialShape& output = node.output().shape;
  WEEBILL_TRY(read_sizes(node.input(1), output));
  if (!output.has_rank()) return kSuccess;
  Shape shape;
  WEEBILL_TRY(broadcast(node.input().shape, *output.ranked(), shape));
  output = shape;
  return kSuccess;
}

class ExpandStep final : public OperatorStep<StridedRead> {
  Status reshape(ShapedNode node) override {
    const size_t rank = node.output().shape.rank;
    size_t strides[kMaxRank];
    for (size_t depth = 0, stride = 1; depth < rank; stride *= node.input().shape.from_end(depth++)) {
      strides[rank - 1 - depth] = node.input().shape.from_end(depth) == 1 ? 0 : stride;
    }
    return op_.reshape(node.output(), strides, 0);
  }
};

Status infer_tile(RankedNode node) {
  PartialShape listed = Shape();
  WEEBILL_TRY(read_sizes(node.input(1), listed));
  Shape shape = node.input().shape;
  const Shape counts = listed.assuming_rank(shape.rank);
  if (counts.rank != shape.rank) return invalid("it has %zu counts for %zu axes", counts.rank, shape.rank);
  for (size_t axis = 0; axis < shape.rank; ++axis) shape[axis] = multiply_sizes(shape[axis], counts[axis]);
  node.output().shape = shape;
  return kSuccess;
}

class TileStep final : public MapStep {
  Status reshape(ShapedNode node) override {
    return map_.plan(node.input(), node.output().shape,
                     [&](size_t axis, size_t index) { return index % node.input().shape[axis]; });
  }
};

}  // namespace

constinit decltype(kExpand) kExpand({
    .inputs = {kData, kReadForShape},
    .check = check_directed_move,
    .infer = infer_expand,
    .lower = lower_to<ExpandStep>,
});

constinit decltype(kTile) kTile({
    .inputs = {kData, kReadForShape},
    .check = check_directed_move,
    .infer = infer_tile,
    .lower = lower_to<TileStep>,
});

}  // namespace weebill::graph
