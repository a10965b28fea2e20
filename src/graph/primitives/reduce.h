#pragma once

#include <xnnpack.h>
#include <cstdint>

#include "graph/primitives/support/axes.h"

namespace weebill::graph {

enum class Reduction : uint32_t {
  kSum,
  kMean,
  kMaximum,
  kMinimum,
  kProduct,
  /// Only of plain integers: the root of the sum of their squares, rounded down. It saturates INT64.
  kNorm,
};
static_assert(Reduction{xnn_reduce_sum} == Reduction::kSum && Reduction{xnn_reduce_mean} == Reduction::kMean);

struct ReduceAttributes {
  AxisList axes;
  Reduction operation;
  uint16_t keeps_axes;
  /// What an empty list of axes means: all of them, or none.
  uint16_t defaults_to_all = 0;
};

void name_fields(auto& f, ReduceAttributes& a) {
  f("operation", a.operation, Reduction::kSum, Reduction::kNorm);
  f("keeps_axes", a.keeps_axes);
  f("defaults_to_all", a.defaults_to_all);
  name_fields(f, a.axes);
}

/// An optional second input may list the axes, and one that is listed twice counts once. A mean needs floating-point or
/// quantized elements.
extern const Primitive<"reduce", ReduceAttributes> kReduce;
[[nodiscard]] Status find_reduced_axes(RankedNode node, Axes& axes);

}  // namespace weebill::graph
