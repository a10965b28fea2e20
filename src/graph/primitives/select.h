// Ops that move elements as small tensors of integers direct.
#pragma once

#include <cstdint>

#include "graph/primitives/support/axes.h"

namespace weebill::graph {

/// Takes a tensor, starts, ends, and optional axes and steps, as Python's slices do.
extern const OpWith<AxisList> kStridedSlice;
/// A step for it that calls no kernel.
Owned<Step> lower_plain_slice();
/// Takes a tensor and a shape, and broadcasts the two.
extern const OpWith<NoAttributes> kExpand;
/// Takes a tensor and a count for each axis.
extern const OpWith<NoAttributes> kTile;

enum class Border : uint64_t { kConstant, kReflect, kSymmetric, kEdge, kWrap };

struct BorderAttributes {
  AxisList axes;
  Border border;
};

/// Takes a tensor, the padding before each axis and then after each, which may be negative, and an optional value and
/// axes.
extern const OpWith<BorderAttributes> kPadWithBorder;

}  // namespace weebill::graph
