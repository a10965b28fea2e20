// The reference backend: plain loops in double, which share no kernel with the cpu backend.
#pragma once

#include <vector>

#include "graph/step.h"

namespace weebill::backends {

/// For Settings::choose_lowering. It gives NULL for an op whose own step is plain loops already.
graph::Lowering reference_lowering(graph::NodeRef node);

// The parts of it, by family.

/// The real numbers of a node's only output, before its clamp.
using Formula = std::vector<double> (*)(graph::ShapedNode node);
Formula find_layer_formula(graph::NodeRef node);
Formula find_elementwise_formula(graph::NodeRef node);
graph::Lowering find_move(graph::NodeRef node);

void softmax_in_place(std::span<double> row);

}  // namespace weebill::backends
