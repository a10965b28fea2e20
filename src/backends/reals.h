#pragma once

#include <span>
#include <vector>

#include "graph/graph.h"

namespace weebill::backends {

/// The real numbers that a tensor holds.
std::vector<double> read_reals(const graph::Value& value);

/// Rounds to the nearest that the tensor can hold.
void write_reals(std::span<const double> reals, const graph::Value& value, graph::Clamp clamp = {});

}  // namespace weebill::backends
