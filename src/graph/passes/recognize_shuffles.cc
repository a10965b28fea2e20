#include <algorithm>
#include <numeric>

#include "graph/passes/editor.h"
#include "graph/passes/passes.h"
#include "graph/primitives/concatenate.h"
#include "graph/primitives/gather.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/shape_of.h"
#include "graph/primitives/support/numbers.h"
#include "graph/primitives/transpose.h"

namespace weebill::graph {
namespace {

/// What is known of one of a reshape's sizes: its number, or which tensor's axis it is read from, or neither.
struct Size {
  size_t number = kUnknown;
  ValueId tensor = kNoValue;
  size_t axis = 0;
};

/// Follows an element of a list back through the nodes with which exporters put sizes together.
Size trace(Editor& editor, const Array<Value>& values, ValueId list, size_t index) {
  // The bounds keep the pass linear.
  constexpr size_t kMostNodes = 8;
  for (size_t step = 0; step < kMostNodes; ++step) {
    if (values[list].shape.least_rank() > 1 || !values[list].shape.is_known() || index >= values[list].shape.elements())
      break;
    if (values[list].is_constant())
      return number_at(values[list], index) > 0 ? Size{to_size(number_at(values[list], index))} : Size{};
    const NodeRef node = editor.producer(list);
    if (!node || node->input_count > kMostNodes) break;
    if (node.is(kShapeOf) && node.as(kShapeOf)->rank == 0) return {kUnknown, node.inputs()[0], index};
    size_t input = 0;
    if (node.is(kConcatenate)) {
      while (index >= node.input(input).shape.elements()) index -= node.input(input++).shape.elements();
    } else if (node.is(kGather) && node.input().shape.has_rank(1) && node.input(1).is_constant()) {
      index = to_size(number_at(node.input(1), index));
    } else if (!node.has(kOnlyReshapes)) {
      break;
    }
    list = node.inputs()[input];
  }
  return {};
}

bool is_reshape(NodeRef node, size_t rank) {
  return node.is(kReshape, kReshapeTo) && node.output().shape.has_rank(rank);
}

Size size_of(Editor& editor, NodeRef reshape, size_t axis) {
  if (reshape.is(kReshapeTo)) return trace(editor, reshape.graph().values, reshape.inputs()[1], axis);
  const int64_t size = reshape.as(kReshape)->sizes[axis];
  if (size >= ReshapeAttributes::kRest) return {size >= 0 ? to_size(size) : kUnknown};
  return {kUnknown, reshape.inputs()[0], ReshapeAttributes::axis_of(size)};
}

/// For the reshape that ends a shuffle: [batch, groups, channels, ...] has had its second and third axes swapped.
Status recognize(Editor& editor, NodeRef merge) {
  const size_t rank = merge.output().shape.least_rank();
  if (rank < 3 || rank >= kMaxRank || !is_reshape(merge, rank)) return kSuccess;
  const NodeRef swap = editor.producer(merge);
  TransposeAttributes wanted{rank + 1, {0, 2, 1}};
  std::iota(wanted.order + 3, wanted.order + wanted.rank, 3);
  const TransposeAttributes* found = swap.as(kTranspose);
  if (found == nullptr ||
      !std::equal(wanted.order, wanted.order + wanted.rank, found->order, found->order + found->rank))
    return kSuccess;
  const NodeRef split = editor.producer(swap);
  if (!is_reshape(split, rank + 1) || !split.input().shape.has_rank(rank)) return kSuccess;
  const ValueId x = split.inputs()[0];
  const Shape& shape = *split.input().shape.ranked();
  const size_t groups = size_of(editor, split, 1).number;
  if (groups < 2 || groups > UINT16_MAX) return kSuccess;

  // A reshape keeps the count of elements, so all its sizes but one prove that one too.
  for (const NodeRef reshape : {split, merge}) {
    const bool is_split = &*reshape == &*split;
    size_t doubts = 0;
    for (size_t axis = 0; axis < rank; ++axis) {
      Size size = size_of(editor, reshape, is_split && axis != 0 ? axis + 1 : axis);
      if (is_split && axis == 1) size = {multiply_sizes(size.number, groups)};
      if (sizes_differ(size.number, shape[axis])) return kSuccess;
      const bool is_read = size.axis == axis && (size.tensor == x || (axis == 0 && size.tensor == reshape.inputs()[0]));
      if (is_read || (size.number != kUnknown && shape[axis] != kUnknown)) continue;
      // Were another size 0, a number that differs from the input's size would fit too.
      if (size.number != kUnknown && std::ranges::count(shape, kUnknown) > 1) return kSuccess;
      ++doubts;
    }
    if (doubts > 1) return kSuccess;
  }
  return editor.replace(merge, kShuffle, {1, static_cast<uint32_t>(groups)}, {x});
}

}  // namespace

Status recognize_shuffles(Graph& graph) {
  bool has_shuffle = false;
  return Editor::rewrite(graph, [&](Editor& editor, NodeRef node) {
    WEEBILL_TRY(recognize(editor, node));
    // Unlike the reshapes, a shuffle keeps the known sizes, and the next one may need them.
    has_shuffle |= node.is(kShuffle);
    return has_shuffle ? node.infer() : kSuccess;
  });
}

}  // namespace weebill::graph
