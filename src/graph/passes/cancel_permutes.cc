#include <algorithm>

#include "graph/passes/editor.h"
#include "graph/passes/passes.h"
#include "graph/primitives/transpose.h"

namespace weebill::graph {

Status cancel_permutes(Graph& graph) {
  return Editor::rewrite(graph, [](Editor& editor, NodeRef node) {
    if (!node.is(kTranspose)) return kSuccess;
    auto& [rank, order] = node.attributes<TransposeAttributes>();
    if (const NodeRef first = editor.producer(node); first.is(kTranspose)) {
      for (size_t& axis : std::span(order, rank)) axis = first.attributes<TransposeAttributes>().order[axis];
      editor.set_input(node, 0, first.inputs()[0]);
    }
    return std::is_sorted(order, order + rank) ? editor.bypass(node, node.inputs()[0]) : kSuccess;
  });
}

}  // namespace weebill::graph
