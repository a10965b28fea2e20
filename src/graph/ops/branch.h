#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

/// Indices into Graph::nested.
struct IfAttributes {
  uint32_t then_graph;
  uint32_t else_graph;
};

/// Takes a bool, then whatever the branches read. Each branch has an input for each of those and an output for each of
/// the node's, in the order of their ids. The branches' outputs may differ in shape.
extern const OpWith<IfAttributes> kIf;

}  // namespace weebill::graph
