// Ops that give the same bytes another shape.
#pragma once

#include <cstddef>
#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

struct ReshapeAttributes {
  /// The size that makes the count of elements come out right. One axis at most has it.
  static constexpr int64_t kRest = -1;
  /// The size of one of the input's axes.
  static constexpr int64_t size_of_axis(size_t axis) { return -2 - static_cast<int64_t>(axis); }
  static constexpr size_t axis_of(int64_t size) { return -2 - size; }

  size_t rank;
  int64_t sizes[kMaxRank];
};

struct ExpandAttributes {
  /// A bit for each axis of the output that is new.
  uint32_t new_axes;
};

extern const OpWith<NoAttributes> kCopy;
extern const OpWith<ReshapeAttributes> kReshape;
/// Takes its sizes from a second input, of INT64, where −1 is the rest and 0 is the input's size on that axis.
extern const OpWith<NoAttributes> kReshapeTo;
extern const OpWith<ExpandAttributes> kExpandDims;

}  // namespace weebill::graph
