#pragma once

#include <cstdint>

#include "graph/primitives/support/axes.h"

namespace weebill::graph {

enum class Border : uint64_t { kConstant, kReflect, kSymmetric, kEdge, kWrap };

struct BorderAttributes {
  AxisList axes;
  Border border;
};

void name_fields(auto& f, BorderAttributes& a) {
  f("border", a.border, Border::kConstant, Border::kWrap);
  name_fields(f, a.axes);
}

/// Takes a tensor, the padding before each axis and then after each, which may be negative, and an optional value and
/// axes.
extern const Primitive<"pad_with_border", BorderAttributes> kPadWithBorder;

}  // namespace weebill::graph
