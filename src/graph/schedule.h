#pragma once

#include "graph/graph.h"

namespace weebill::graph {

/// Puts a graph as a front end built it into the form that passes and runtimes expect:
///
/// - Each value is written once. A write to state makes a new value, and the last one is saved when the run ends.
/// - Only ops that can apply a clamp have one.
/// - Each node comes after those that it reads from, and otherwise stays in its order.
///
/// Refuses a cycle, and a value with two producers or none.
[[nodiscard]] Status schedule(Graph& graph);

/// Only the last of those steps, for a pass that has added nodes.
[[nodiscard]] Status sort_nodes(Graph& graph);

}  // namespace weebill::graph
