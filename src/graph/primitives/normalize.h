#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

struct NormalizeAttributes {
  /// It works on this axis together with all after it.
  int32_t axis;
  float epsilon;
  /// Whether it takes off the mean, as layer normalization does and RMS normalization doesn't.
  uint32_t centres;
  /// For an axis of −1: whether rows of one element grow to the length of the scale and the shift, as they would in a
  /// product and a sum. Otherwise they are refused.
  uint32_t broadcasts = 0;
};

void name_fields(auto& f, NormalizeAttributes& a) {
  f("axis", a.axis);
  f("epsilon", a.epsilon);
  f("centres", a.centres);
  f.added_later();
  f("broadcasts", a.broadcasts, 0U, 1U);
}

/// Takes an FP32 tensor, and an optional scale and shift with the shape of those axes.
extern const Primitive<"normalize", NormalizeAttributes> kNormalize;

}  // namespace weebill::graph
