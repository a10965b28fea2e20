// Hands runs of nodes to plug-ins.
#pragma once

#include <memory>
#include <vector>

#include "backends/plugin.h"
#include "graph/graph.h"

namespace weebill::backends {

class Partition;
/// They must outlive the runtime.
using Partitions = std::vector<std::shared_ptr<Partition>>;

/// Gives each node to the first of `plugins` that supports it, and puts one node in place of each run that has one
/// plug-in. Unless it `has_fallback`, it refuses a node that none supports. Runs are at most `longest` nodes long.
Partitions partition(graph::Graph& graph, const Plugins& plugins, bool has_fallback, size_t longest);

bool is_partition(graph::NodeRef node);
const char* plugin_name(graph::NodeRef node);
/// The first node inside, with the inputs' present shapes and addresses.
graph::NodeRef enter_partition(graph::NodeRef node);

}  // namespace weebill::backends
