#pragma once

#include <map>

#include "graph/graph.h"

namespace weebill::backends {

/// Some nodes of a graph as a graph of their own. Its values start as copies, and the nodes' outputs without memory.
struct Excerpt {
  graph::Graph graph;
  /// From the ids in the whole graph to its own.
  std::map<graph::ValueId, graph::ValueId> ids;

  /// Throws a Refusal.
  void add(graph::NodeRef node);
};

}  // namespace weebill::backends
