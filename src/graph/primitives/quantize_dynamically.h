#pragma once

#include "graph/graph.h"

namespace weebill::graph {

/// From floating point to Scaling::kDynamic, which only ops with weights read.
extern const Primitive<"quantize_dynamically"> kQuantizeDynamically;

}  // namespace weebill::graph
