#include "graph/passes/editor.h"
#include "graph/passes/passes.h"
#include "graph/primitives/reshape.h"

namespace weebill::graph {
namespace {

/// Rewrites `second` to apply to the input of the view `first`. False if it needs sizes that only `first` works out.
bool compose(NodeRef first, ReshapeAttributes& second) {
  for (int64_t& size : std::span(second.sizes, second.rank)) {
    if (size >= ReshapeAttributes::kRest) continue;
    const ReshapeAttributes* earlier = first.as(kReshape);
    if (earlier == nullptr || ReshapeAttributes::axis_of(size) >= earlier->rank) return false;
    size = earlier->sizes[ReshapeAttributes::axis_of(size)];
    if (size == ReshapeAttributes::kRest) return false;
  }
  return true;
}

/// The counts of elements that fit some sizes: a number, times sizes of the input that are not known, times any rest.
struct Count {
  size_t number = 1;
  /// A bit for each of those axes.
  uint32_t axes = 0;
  bool has_rest = false;

  explicit Count(const PartialShape& input) : has_rest(!input.has_rank()) {
    for (size_t axis = 0; axis < input.least_rank(); ++axis) take(input, axis);
  }

  Count(const ReshapeAttributes& reshape, const PartialShape& input) {
    for (const int64_t size : std::span(reshape.sizes, reshape.rank)) {
      has_rest |= size == ReshapeAttributes::kRest;
      if (size >= 0) number = multiply_sizes(number, to_size(size));
      if (size < ReshapeAttributes::kRest) take(input, ReshapeAttributes::axis_of(size));
    }
  }

  void take(const PartialShape& input, size_t axis) {
    const size_t size = input.size(static_cast<int64_t>(axis));
    const bool is_new = size == kUnknown && (axes >> axis & 1) == 0;
    axes |= is_new ? 1U << axis : 0;
    number = multiply_sizes(number, is_new ? 1 : size);
  }

  bool is_among(const Count& other) const {
    if (number == kUnknown || other.number == kUnknown) return false;
    if (!other.has_rest) return !has_rest && number == other.number && axes == other.axes;
    return other.number != 0 && number % other.number == 0 && (other.axes & ~axes) == 0;
  }
};

/// Whether the view `first` takes every input that `merged` does. Otherwise it has to stay, to refuse the others.
bool refuses_no_more(NodeRef first, const ReshapeAttributes& merged) {
  const PartialShape& input = first.input().shape;
  if (const ReshapeAttributes* reshape = first.as(kReshape)) {
    const Count taken(*reshape, input);
    return Count(input).is_among(taken) || Count(merged, input).is_among(taken);
  }
  if (first.has_input(1) || !input.has_rank()) return false;
  // A squeeze takes a size that is not known to be 1.
  if (const Shape* output = first.output().shape.ranked(); first.is(kSqueeze))
    return std::ranges::count(*input.ranked(), kUnknown) ==
           (output == nullptr ? 0 : std::ranges::count(*output, kUnknown));
  return first.is(kCopy, kExpandDims, kFlatten);
}

bool changes_nothing(const ReshapeAttributes& reshape, const PartialShape& shape) {
  if (!shape.has_rank(reshape.rank)) return false;
  const Shape& input = *shape.ranked();
  bool has_rest = false;
  bool may_be_empty = false;
  for (size_t axis = 0; axis < reshape.rank; ++axis) {
    const int64_t size = reshape.sizes[axis];
    if (size == ReshapeAttributes::kRest) {
      has_rest = true;
      continue;
    }
    if (size >= 0 ? to_size(size) != input[axis] : size != ReshapeAttributes::size_of_axis(axis)) return false;
    may_be_empty |= input[axis] == 0 || input[axis] == kUnknown;
  }
  // Beside a size of 0, the rest comes out as 0 whatever it was.
  return !has_rest || !may_be_empty;
}

/// For a view that changes nothing. If the caller reads its output, the node before writes that where it can.
Status drop(Editor& editor, NodeRef node) {
  const NodeRef producer = node.output().is_kept() ? editor.private_producer(node) : NodeRef();
  if (!producer || producer->output_count != 1) return editor.bypass(node, node.inputs()[0]);
  editor.absorb(producer, node);
  return kSuccess;
}

}  // namespace

Status merge_reshapes(Graph& graph) {
  return Editor::rewrite(graph, [](Editor& editor, NodeRef node) {
    if (node.is(kCopy)) return drop(editor, node);
    if (!node.is(kReshape)) return kSuccess;
    ReshapeAttributes& reshape = *node.as(kReshape);
    ReshapeAttributes merged = reshape;
    if (const NodeRef first = editor.producer(node);
        first.has(kOnlyReshapes) && compose(first, merged) && refuses_no_more(first, merged)) {
      reshape = merged;
      editor.set_input(node, 0, first.inputs()[0]);
    }
    return changes_nothing(reshape, node.input().shape) ? drop(editor, node) : kSuccess;
  });
}

}  // namespace weebill::graph
