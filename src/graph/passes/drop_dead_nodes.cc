#include <algorithm>

#include "graph/passes/editor.h"
#include "graph/passes/passes.h"

namespace weebill::graph {

Status drop_dead_nodes(Graph& graph) {
  Array<bool> is_read;
  WEEBILL_TRY(is_read.resize(graph.values.size()));
  for (size_t index = graph.nodes.size(); index-- > 0;) {
    const NodeRef node = graph[index];
    if (std::ranges::any_of(node.outputs(), [&](ValueId id) { return is_read[id] || graph.values[id].is_kept(); })) {
      node.for_each_input([&](size_t, ValueId id) { is_read[id] = true; });
    } else {
      node->op = nullptr;
    }
  }
  Editor::sweep(graph);
  return kSuccess;
}

}  // namespace weebill::graph
