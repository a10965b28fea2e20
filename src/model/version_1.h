// What version 1 of the .weebill format, and version 1.0 of the plug-in interface, can describe. It is frozen: it lists
// what there was, so whatever ops gain later lies outside it.
#pragma once

#include <optional>
#include <vector>

#include "graph/graph.h"

namespace weebill::version_1 {

bool has_type(const graph::Type& type);

/// The node's attributes as version 1 lists them, or nothing if it has no such node. Sizes that are not known yet count
/// as fitting, so the answer may change at a reshape.
std::optional<std::vector<double>> attributes_of(graph::NodeRef node);

}  // namespace weebill::version_1
