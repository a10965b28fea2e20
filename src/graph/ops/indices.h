// Ops that make lists of INT64.
#pragma once

#include "graph/graph.h"

namespace weebill::graph {

/// The sizes of its input.
extern const OpWith<NoAttributes> kShapeOf;
/// Takes three scalars, and counts from the first up to the second in steps of the third.
extern const OpWith<NoAttributes> kRange;

}  // namespace weebill::graph
