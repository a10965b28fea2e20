#pragma once

#include <cstddef>

#include "graph/graph.h"

namespace weebill::graph {

/// For Op::decompose: makes a pointwise convolution and a depth to space of an FP32 deconvolution with few output
/// channels, where its windows don't overlap. The taps then share the lanes of a vector.
[[nodiscard]] Status widen_deconvolution(Graph& graph, size_t index);

}  // namespace weebill::graph
