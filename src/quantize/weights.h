#pragma once

#include <span>

#include "model/model.h"
#include "quantize/statistics.h"

namespace weebill::quantize {

/// The 8-bit type that spans `range`.
graph::Type type_for(Interval range, Element element);

/// Whether the weights of a node that has some are FP32 constants, all finite.
bool has_plain_weights(graph::NodeRef node);

/// What a product's tensors become. A channel of either is multiplied by its gain, if there are gains.
struct ProductPlan {
  graph::Type input;
  std::span<const float> input_gains;
  std::span<const float> output_gains;
  const Statistics& input_statistics;
};

/// Adds the integer filter and bias of `node` to the model's graph. INT8 weights get a scale for each channel.
std::pair<graph::ValueId, graph::ValueId> quantize_weights(graph::NodeRef node, const ProductPlan& plan, Model& model);

}  // namespace weebill::quantize
