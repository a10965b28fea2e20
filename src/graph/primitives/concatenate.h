#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

struct AxisAttributes {
  /// A negative one counts from the end.
  int64_t axis;
};

void name_fields(auto& f, AxisAttributes& a) { f("axis", a.axis); }

/// Of any number of inputs.
extern const Primitive<"concatenate", AxisAttributes> kConcatenate;
/// Into any number of outputs, all of one size.
extern const Primitive<"split", AxisAttributes> kSplit;

}  // namespace weebill::graph
