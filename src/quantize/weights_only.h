// Quantization that needs no samples: the weights are rounded now, and the inputs in each run.
#pragma once

#include "quantize/rewrite.h"

namespace weebill::quantize {

/// The signal-to-noise ratio of a node's weights.
struct WeightError {
  graph::Origin origin;
  double decibels;
};

/// Gives `target` the graph of `source`, with INT8 or INT4 weights in its products and tables, in nested graphs too.
std::vector<WeightError> quantize_weights_only(const graph::Graph& source, const Options& options,
                                               const Threads& threads, Model& target);

}  // namespace weebill::quantize
