#pragma once

#include "graph/graph.h"

namespace weebill::graph {

/// From integer weights of 4 bits or more, with a scale for each block, for each channel or for all, to FP32. On a
/// constant it is folded only once fuse_quantized() has seen it.
extern const Primitive<"dequantize"> kDequantize;

/// The scale of element `index` of a value that kDequantize accepts.
float scale_at(const Value& value, size_t index);

}  // namespace weebill::graph
