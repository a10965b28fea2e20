#include <cstring>

#include "backends/reals.h"
#include "backends/reference.h"
#include "graph/primitives/concatenate.h"
#include "graph/primitives/depth_to_space.h"
#include "graph/primitives/expand.h"
#include "graph/primitives/pad.h"
#include "graph/primitives/transpose.h"

namespace weebill::backends {

namespace {

using namespace graph;

/// A place in a tensor is kept as a Shape.
Shape place_of(size_t position, const Shape& shape) {
  Shape place = shape;
  for (size_t axis = shape.rank; axis-- > 0; position /= shape[axis]) place[axis] = position % shape[axis];
  return place;
}

/// For each element of `small`, place_in_large(its place) gives its place in `large`, and `kToLarge` the way to copy.
template <bool kToLarge, class Map>
void move_elements(RankedValue small, RankedValue large, Map place_in_large) {
  const size_t bytes = small.type.bytes();
  for (size_t position = 0; position < small.shape.elements(); ++position) {
    const Shape place = place_in_large(place_of(position, small.shape));
    size_t other = 0;
    for (size_t axis = 0; axis < place.rank; ++axis) other = other * large.shape[axis] + place[axis];
    std::byte* const ends[] = {at(small.data, position * bytes), at(large.data, other * bytes)};
    std::memcpy(ends[kToLarge ? 1 : 0], ends[kToLarge ? 0 : 1], bytes);
  }
}

void transpose(ShapedNode node) {
  move_elements<false>(node.output(), node.input(), [&](const Shape& place) {
    Shape source = place;
    for (size_t axis = 0; axis < place.rank; ++axis)
      source[node.attributes<TransposeAttributes>().order[axis]] = place[axis];
    return source;
  });
}

void shuffle(ShapedNode node) {
  const ShuffleAttributes a = node.attributes<ShuffleAttributes>();
  move_elements<false>(node.output(), node.input(), [&](Shape place) {
    place[a.axis] = place[a.axis] % a.groups * (node.input().shape[a.axis] / a.groups) + place[a.axis] / a.groups;
    return place;
  });
}

void pad(ShapedNode node) {
  const auto& attributes = node.attributes<PadAttributes>();
  const double fill = attributes.value;
  for (Value rest = node.output(); rest.data != at(node.output().data, node.output().bytes().value());
       rest.data = at(rest.data, rest.type.bytes()))
    write_reals({&fill, 1}, rest);
  move_elements<true>(node.input(), node.output(), [&](Shape place) {
    for (size_t axis = 0; axis < place.rank; ++axis) place[axis] += attributes.before[axis];
    return place;
  });
}

/// Serves both expanding and tiling.
void repeat(ShapedNode node) {
  const Shape& input = node.input().shape;
  move_elements<false>(node.output(), node.input(), [&](const Shape& place) {
    Shape source = input;
    for (size_t axis = 0; axis < input.rank; ++axis) source[axis] = place[axis + place.rank - input.rank] % input[axis];
    return source;
  });
}

template <bool kJoins>
void move_parts(ShapedNode node) {
  const RankedValue whole = kJoins ? node.output() : node.input();
  const int64_t listed = node.attributes<AxisAttributes>().axis;
  const auto axis = static_cast<size_t>(listed + (listed < 0 ? whole.shape.rank : 0));
  size_t start = 0;
  for (const ValueId id : kJoins ? node.inputs() : node.outputs()) {
    move_elements<kJoins>(RankedValue(node.graph().values[id]), whole, [&](Shape place) {
      place[axis] += start;
      return place;
    });
    start += node.graph().values[id].shape.settled()[axis];
  }
}

template <bool kToDepth>
void move_blocks(ShapedNode node) {
  const size_t size = node.attributes<BlockAttributes>().block_size;
  const RankedValue spread = kToDepth ? node.input() : node.output();
  move_elements<kToDepth>(spread, kToDepth ? node.output() : node.input(), [&](const Shape& place) {
    return Shape{place[0], place[1] / size, place[2] / size,
                 (place[1] % size * size + place[2] % size) * spread.shape[3] + place[3]};
  });
}

template <void (*kMove)(ShapedNode)>
class MoveStep final : public Step {
  Status run(ShapedNode node, const Threads& /*threads*/) override {
    kMove(node);
    return kSuccess;
  }

  const char* kernel() const override { return "plain loops"; }
};

}  // namespace

Lowering find_move(NodeRef node) {
  constexpr std::pair<const Op*, Lowering> kMoves[] = {{&kTranspose, lower_to<MoveStep<transpose>>},
                                                       {&kShuffle, lower_to<MoveStep<shuffle>>},
                                                       {&kPad, lower_to<MoveStep<pad>>},
                                                       {&kExpand, lower_to<MoveStep<repeat>>},
                                                       {&kTile, lower_to<MoveStep<repeat>>},
                                                       {&kConcatenate, lower_to<MoveStep<move_parts<true>>>},
                                                       {&kSplit, lower_to<MoveStep<move_parts<false>>>},
                                                       {&kSpaceToDepth, lower_to<MoveStep<move_blocks<true>>>},
                                                       {&kDepthToSpace, lower_to<MoveStep<move_blocks<false>>>}};
  for (const auto& [op, lowering] : kMoves) {
    if (node->op == op) return lowering;
  }
  return nullptr;
}

}  // namespace weebill::backends
