#pragma once

#include "graph/graph.h"

namespace weebill::graph {

/// To FP32, from integer weights of 4 bits or more, with a scale for each block, for each channel or for all, or from
/// 16-bit floats. A constant is folded only once fuse_quantized() and keep_weights_narrow() have seen it.
///
/// With indices as a second input, it gathers along the first axis, and widens only those rows.
extern const Primitive<"dequantize"> kDequantize;

/// Fewer weights stay in a cache, where FP32 is the faster, and so are widened at load.
inline constexpr size_t kFewestNarrowWeights = size_t{16} << 10;

/// The scale and the zero point of element `index` of a value that kDequantize accepts.
xnn_quantization_params quantization_at(const Value& value, size_t index);

}  // namespace weebill::graph
