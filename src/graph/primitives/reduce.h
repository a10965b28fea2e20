#pragma once

#include <xnnpack.h>
#include <cstdint>

#include "graph/primitives/support/axes.h"

namespace weebill::graph {

enum class Reduction : uint32_t { kSum, kMean, kMaximum, kMinimum, kProduct };
static_assert(Reduction{xnn_reduce_sum} == Reduction::kSum && Reduction{xnn_reduce_mean} == Reduction::kMean);

struct ReduceAttributes {
  AxisList axes;
  Reduction operation;
  uint16_t keeps_axes;
  /// What an empty list of axes means: all of them, or none.
  uint16_t defaults_to_all = 0;
};

/// An optional second input may list the axes. A mean needs floating-point or quantized elements.
extern const OpWith<ReduceAttributes> kReduce;
[[nodiscard]] Status find_reduced_axes(NodeRef node, Axes& axes);

}  // namespace weebill::graph
