#pragma once

#include <cstddef>

#include "graph/graph.h"

namespace weebill::graph {

struct MaxIndicesAttributes {
  struct Axis {
    size_t taps = 1;
    size_t stride = 1;
    size_t dilation = 1;
    size_t pad_before = 0;
  };

  Axis axes[3];
  size_t is_column_major;
  /// With SAME padding, the amounts follow from the sizes, and an odd element goes at one end or the other.
  enum class Same : size_t { kNo, kMoreAfter, kMoreBefore } same = Same::kNo;
};

void name_fields(auto& f, MaxIndicesAttributes& a) {
  f("is_column_major", a.is_column_major);
  for (MaxIndicesAttributes::Axis& axis : a.axes) {
    f("taps", axis.taps, 1, INT32_MAX);
    f("stride", axis.stride, 1, INT32_MAX);
    f("dilation", axis.dilation, 1, INT32_MAX);
    f("pad_before", axis.pad_before, 0, INT32_MAX);
  }
  f.added_later();
  f("same", a.same, MaxIndicesAttributes::Same::kNo, MaxIndicesAttributes::Same::kMoreBefore);
}

/// Takes a tensor [batch, channels, up to three axes] and its max pooling, and gives where in the whole tensor each
/// maximum came from.
extern const Primitive<"max_indices", MaxIndicesAttributes> kMaxIndices;

}  // namespace weebill::graph
