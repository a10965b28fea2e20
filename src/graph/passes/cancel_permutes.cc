#include <algorithm>

#include "graph/passes/editor.h"
#include "graph/passes/passes.h"
#include "graph/primitives/transpose.h"

namespace weebill::graph {

Status cancel_permutes(Graph& graph) {
  return Editor::rewrite(graph, [](Editor& editor, NodeRef node) {
    if (!node.is(kTranspose)) return kSuccess;
    auto& [rank, order] = *node.as(kTranspose);
    const NodeRef producer = editor.producer(node);
    if (const TransposeAttributes* first = producer.as(kTranspose); first != nullptr && first->rank == rank) {
      for (size_t& axis : std::span(order, rank)) axis = first->order[axis];
      editor.set_input(node, 0, producer.inputs()[0]);
    }
    return std::is_sorted(order, order + rank) ? editor.bypass(node, node.inputs()[0]) : kSuccess;
  });
}

}  // namespace weebill::graph
