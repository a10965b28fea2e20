#pragma once

#include <cstdint>

#include "graph/primitives/support/axes.h"

namespace weebill::graph {

struct SliceAttributes {
  /// What becomes of a start or an end that lies outside its axis.
  enum class Bounds : uint64_t {
    /// It is clamped as in ONNX, where a backward slice from before the start still takes the first element.
    kOnnx,
    /// It is clamped as in Python and TFLite, where that slice is empty.
    kPython,
    /// It is refused, as in XNNPACK, but for an end of INT64_MAX. All the axes must be listed.
    kChecked,
  };

  AxisList axes;
  Bounds bounds = Bounds::kOnnx;
};

void name_fields(auto& f, SliceAttributes& a) {
  name_fields(f, a.axes);
  f.added_later();
  f("bounds", a.bounds, SliceAttributes::Bounds::kOnnx, SliceAttributes::Bounds::kChecked);
}

/// Takes a tensor, starts, ends, and optional axes and steps. A negative start or end counts from the axis's end.
extern const Primitive<"slice", SliceAttributes> kSlice;

}  // namespace weebill::graph
