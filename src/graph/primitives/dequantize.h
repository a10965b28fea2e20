#pragma once

#include "graph/graph.h"

namespace weebill::graph {

/// To FP32, from integer weights of 4 bits or more, with a scale for each block, for each channel or for all, or from
/// 16-bit floats. A constant is folded only once fuse_quantized() and keep_weights_narrow() have seen it.
///
/// With indices as a second input, it gathers along the first axis, and widens only those rows. Given a weights cache,
/// it reads a tied table from its product's packed weights, so that no other copy need be kept.
extern const Primitive<"dequantize"> kDequantize;

/// Fewer weights stay in a cache, where FP32 is the faster, and so are widened at load.
inline constexpr size_t kFewestNarrowWeights = size_t{16} << 10;
/// A table with fewer is not worth sharing with a product.
inline constexpr size_t kFewestTiedWeights = size_t{1} << 20;

/// The fully connected node whose filter is the table that `lookup` gathers from, if there is one.
NodeRef tied_product(NodeRef lookup);

/// The scale and the zero point of element `index` of a value that kDequantize accepts.
xnn_quantization_params quantization_at(const Value& value, size_t index);

}  // namespace weebill::graph
