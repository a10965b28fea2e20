#include "graph/passes/editor.h"
#include "graph/passes/passes.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/transpose.h"

namespace weebill::graph {

Status permute_as_reshape(Graph& graph) {
  return Editor::rewrite(graph, [](Editor& editor, NodeRef node) {
    const TransposeAttributes* transpose = node.as(kTranspose);
    if (transpose == nullptr || !node.input().shape.has_rank(transpose->rank)) return kSuccess;
    const auto& [rank, order] = *transpose;
    ReshapeAttributes reshape{rank, {}};
    for (size_t axis = 0, last_long_axis = 0; axis < rank; ++axis) {
      reshape.sizes[axis] = ReshapeAttributes::size_of_axis(order[axis]);
      if ((*node.input().shape.ranked())[order[axis]] == 1) continue;
      if (std::exchange(last_long_axis, order[axis]) > order[axis]) return kSuccess;
    }
    return editor.replace(node, kReshape, reshape, {node.inputs()[0]});
  });
}

}  // namespace weebill::graph
