#include "backends/excerpt.h"

#include <vector>

#include "model/refusal.h"

namespace weebill::backends {

void Excerpt::add(graph::NodeRef node) {
  std::vector<graph::ValueId> operands;
  for (const graph::ValueId id : node.operands()) {
    const auto [place, is_new] = ids.try_emplace(id, graph::kNoValue);
    if (is_new && id != graph::kNoValue) {
      graph::Value value = node.graph().values[id];
      if (operands.size() >= node->input_count) value = {value.type, value.shape};
      require(graph.add_value(value, place->second));
    }
    operands.push_back(place->second);
  }
  if (graph.nested.empty()) require(graph.nested.append(node.graph().nested));
  graph.memory_limit = node.graph().memory_limit;
  require(graph.add_node_like(node, {operands.data(), node->input_count},
                              {operands.data() + node->input_count, node->output_count}));
}

}  // namespace weebill::backends
