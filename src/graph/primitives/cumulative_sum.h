#pragma once

#include "graph/graph.h"

namespace weebill::graph {

struct CumulativeSumAttributes {
  bool is_exclusive;
  bool is_reversed;
};

void name_fields(auto& f, CumulativeSumAttributes& a) {
  f("is_exclusive", a.is_exclusive);
  f("is_reversed", a.is_reversed);
}

/// Takes a tensor and an axis.
extern const Primitive<"cumulative_sum", CumulativeSumAttributes> kCumulativeSum;

}  // namespace weebill::graph
