#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

struct AxisAttributes {
  /// A negative one counts from the end.
  int64_t axis;
};

/// Of any number of inputs.
extern const OpWith<AxisAttributes> kConcatenate;
/// Into any number of outputs, all of one size.
extern const OpWith<AxisAttributes> kSplit;

}  // namespace weebill::graph
