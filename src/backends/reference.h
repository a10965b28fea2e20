// The reference backend: a formula in plain loops for each op, which shares no arithmetic or indexing with the cpu
// backend. The formulas are in reference/.
#pragma once

#include <vector>

#include "graph/step.h"

namespace weebill::backends {

/// Why it can't compute the node, or NULL.
const char* reference_obstacle(graph::NodeRef node);

/// For Settings::choose_lowering. It gives NULL where there is an obstacle.
graph::Lowering reference_lowering(graph::NodeRef node);

/// Computes the node's outputs in their own storage, and returns how far rounding may take each element of the first
/// from that, or nothing if all are exact. A GEMM first rounds its operands to `precision`, and nested graphs run with
/// `settings`. Throws a Refusal.
std::vector<double> evaluate_reference(graph::NodeRef node, const graph::Settings& settings, Element precision);

}  // namespace weebill::backends
