// Ops that work on each line of elements along one axis.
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

/// The index of the largest or the smallest element, on an axis that stays with size 1. NaN counts as the largest.
extern const OpWith<RankingAttributes> kArgExtreme;
/// Takes a tensor and a count, and gives that many of the elements in order, then their indices.
extern const OpWith<RankingAttributes> kTopK;

struct CumulativeSumAttributes {
  bool is_exclusive;
  bool is_reversed;
};

/// Takes a tensor and an axis.
extern const OpWith<CumulativeSumAttributes> kCumulativeSum;

}  // namespace weebill::graph
