#pragma once

#include "graph/graph.h"

namespace weebill::graph {

struct FourierAttributes {
  /// The inverse divides by the length.
  bool is_inverse;
};

void name_fields(auto& f, FourierAttributes& a) { f("is_inverse", a.is_inverse); }

/// Of FP32 or FP64 signals [..., length, 2], whose last axis has real and imaginary parts. Any length takes n log n.
extern const Primitive<"fourier_transform", FourierAttributes> kFourierTransform;

}  // namespace weebill::graph
