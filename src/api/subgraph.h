#pragma once

#include <xnnpack.h>
#include <cstddef>
#include <cstdint>

#include "graph/graph.h"
#include "operators/validation.h"

struct xnn_subgraph {
  weebill::graph::Graph graph;
  uint32_t external_value_ids = 0;
};

namespace weebill {

/// Refuses more axes than the C API has, and a list of them that is NULL. `name` is the list's.
[[nodiscard]] Status require_axes(const char* name, size_t count, const void* list);

template <class Attributes>
Status define(xnn_subgraph_t subgraph, const graph::OpWith<Attributes>& op,
              const std::type_identity_t<Attributes>& attributes, graph::Operands inputs, graph::Operands outputs,
              graph::Clamp clamp = {}) {
  WEEBILL_TRY(require_pointer("subgraph", subgraph));
  return subgraph->graph.add_node(op, attributes, inputs, outputs, clamp);
}

/// A constant for an op that takes as an input what the C API gives as arguments.
[[nodiscard]] Status define_list(xnn_subgraph_t subgraph, std::span<const int64_t> numbers, graph::ValueId& id);

/// NULL if there is no such value, which define() will then report.
const graph::Value* find_value(xnn_subgraph_t subgraph, uint32_t id);

}  // namespace weebill
