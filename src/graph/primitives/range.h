#pragma once

#include "graph/graph.h"

namespace weebill::graph {

/// Takes three scalars, and counts from the first up to the second in steps of the third.
extern const Primitive<"range"> kRange;

}  // namespace weebill::graph
