// Hands regions of a graph to plug-ins.
#pragma once

#include <memory>
#include <vector>

#include "backends/plugin.h"
#include "graph/graph.h"

namespace weebill::backends {

class Partition;
/// They must outlive the runtime.
using Partitions = std::vector<std::shared_ptr<Partition>>;

struct PartitionRules {
  /// Without one, a node that no plug-in supports is refused, unless it only works out shapes.
  bool has_fallback = true;
  /// The most nodes in a region.
  size_t longest = SIZE_MAX;
  bool profiles = false;
};

/// Gives each node to the first of `plugins` that supports it, and puts one node in place of each region: as many of
/// one plug-in's nodes as can run in a row.
Partitions partition(graph::Graph& graph, const Plugins& plugins, const PartitionRules& rules);

/// A node inside a region, as its plug-in reports it.
struct ReportedNode {
  graph::NodeRef node;
  /// For each value of its graph, the id in the whole graph.
  std::span<const graph::ValueId> outer_ids;
  weebill_backend_report report;
};

/// None if the plug-in makes no reports.
std::vector<ReportedNode> report_partition(graph::NodeRef node);

bool is_partition(graph::NodeRef node);
const char* plugin_name(graph::NodeRef node);
/// The first node inside, with the inputs' present shapes and addresses.
graph::NodeRef enter_partition(graph::NodeRef node);

}  // namespace weebill::backends
