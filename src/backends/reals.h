#pragma once

#include <span>
#include <vector>

#include "graph/graph.h"

namespace weebill::backends {

/// The real numbers that a tensor holds. 4-bit elements are unsigned, unless it is told otherwise.
std::vector<double> read_reals(const graph::Value& value, bool has_signed_nibbles = false);

/// Rounds to the nearest that the tensor can hold.
void write_reals(std::span<const double> reals, const graph::Value& value, graph::Clamp clamp = {});

}  // namespace weebill::backends
