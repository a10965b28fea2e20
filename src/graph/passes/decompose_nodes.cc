#include "graph/passes/passes.h"
#include "graph/schedule.h"

namespace weebill::graph {

Status decompose_nodes(Graph& graph) {
  const size_t count = graph.nodes.size();
  for (size_t index = 0; index < count; ++index) {
    if (const auto decompose = graph.nodes[index].op->decompose) WEEBILL_TRY(decompose(graph, index));
  }
  return graph.nodes.size() == count ? kSuccess : sort_nodes(graph);
}

}  // namespace weebill::graph
