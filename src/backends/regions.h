// Which backend takes each node, and an order that keeps each one's nodes together.
#pragma once

#include <functional>

#include "backends/plugin.h"
#include "graph/graph.h"

namespace weebill::backends {

/// Asks a plug-in about the node that has that index.
using Supports = std::function<bool(size_t, const std::shared_ptr<const Plugin>&)>;

/// For each node, its plug-in, or NULL for the host.
Plugins find_takers(graph::Graph& graph, const Plugins& plugins, bool has_fallback, const Supports& supports);

/// Sorts both lists again, so that a backend goes on for as long as any of its nodes is ready. The host's keep their
/// order.
void gather_regions(graph::Graph& graph, Plugins& takers);

}  // namespace weebill::backends
