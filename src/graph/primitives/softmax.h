#pragma once

#include "graph/graph.h"

namespace weebill::graph {

/// Along the innermost axis.
extern const Primitive<"softmax"> kSoftmax;

}  // namespace weebill::graph
