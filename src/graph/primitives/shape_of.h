#pragma once

#include "graph/primitives/support/axes.h"

namespace weebill::graph {

/// The sizes of its input's axes, in the attribute's order unless its rank is 0.
extern const Primitive<"shape", TransposeAttributes> kShapeOf;

}  // namespace weebill::graph
