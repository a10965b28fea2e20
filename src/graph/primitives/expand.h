// The ops that repeat a tensor.
#pragma once

#include "graph/graph.h"

namespace weebill::graph {

/// Takes a tensor and a shape, and broadcasts the two.
extern const Primitive<"expand"> kExpand;
/// Takes a tensor and a count for each axis.
extern const Primitive<"tile"> kTile;

}  // namespace weebill::graph
