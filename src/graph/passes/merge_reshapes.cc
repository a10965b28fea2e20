#include "graph/passes/editor.h"
#include "graph/passes/passes.h"
#include "graph/primitives/reshape.h"

namespace weebill::graph {
namespace {

/// Rewrites `second` to apply to the input of the view `first`. False if it needs sizes that only `first` works out.
bool compose(NodeRef first, ReshapeAttributes& second) {
  for (int64_t& size : std::span(second.sizes, second.rank)) {
    if (size >= ReshapeAttributes::kRest) continue;
    if (!first.is(kReshape)) return false;
    size = first.attributes<ReshapeAttributes>().sizes[ReshapeAttributes::axis_of(size)];
    if (size == ReshapeAttributes::kRest) return false;
  }
  return true;
}

bool changes_nothing(const ReshapeAttributes& reshape, const PartialShape& shape) {
  if (!shape.has_rank(reshape.rank)) return false;
  const Shape& input = *shape.ranked();
  for (size_t axis = 0; axis < reshape.rank; ++axis) {
    const int64_t size = reshape.sizes[axis];
    const bool is_same = size >= 0 ? static_cast<size_t>(size) == input[axis]
                                   : size == ReshapeAttributes::kRest || size == ReshapeAttributes::size_of_axis(axis);
    if (!is_same) return false;
  }
  return true;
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
    auto& reshape = node.attributes<ReshapeAttributes>();
    ReshapeAttributes merged = reshape;
    if (const NodeRef first = editor.producer(node); first.has(kOnlyReshapes) && compose(first, merged)) {
      reshape = merged;
      editor.set_input(node, 0, first.inputs()[0]);
    }
    return changes_nothing(reshape, node.input().shape) ? drop(editor, node) : kSuccess;
  });
}

}  // namespace weebill::graph
