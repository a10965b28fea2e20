#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

struct RankingAttributes {
  int32_t axis;
  uint16_t takes_largest;
  /// Which of equal elements ranks higher.
  uint16_t takes_last;
};

void name_fields(auto& f, RankingAttributes& a) {
  f("axis", a.axis);
  f("takes_largest", a.takes_largest);
  f("takes_last", a.takes_last);
}

/// The index of the largest or the smallest element, on an axis that stays with size 1. NaN counts as the largest.
extern const Primitive<"arg_extreme", RankingAttributes> kArgExtreme;
/// Takes a tensor and a count, and gives that many of the elements in order, then their indices.
extern const Primitive<"top_k", RankingAttributes> kTopK;

}  // namespace weebill::graph
