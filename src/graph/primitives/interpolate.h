#pragma once

#include <cstdint>

#include "graph/primitives/support/axes.h"

namespace weebill::graph {

/// As ONNX's Resize defines them.
struct InterpolateAttributes {
  enum class Filter : uint8_t { kNearest, kLinear, kCubic };
  enum class Mapping : uint8_t {
    kHalfPixel,
    kHalfPixelSymmetric,
    kPytorchHalfPixel,
    kAlignCorners,
    kAsymmetric,
    kCrop,
    kHalfPixelUp
  };
  enum class Rounding : uint8_t { kHalfDown, kHalfUp, kDown, kUp };
  enum class Aspect : uint8_t { kStretch, kNotLarger, kNotSmaller };

  AxisList axes;
  Filter filter;
  Mapping mapping;
  Rounding rounding = Rounding::kHalfDown;
  Aspect aspect = Aspect::kStretch;
  uint16_t antialiases = 0;
  uint16_t excludes_outside = 0;
  float cubic_coefficient = -0.75F;
  float outside_value = 0;
};

/// Takes a tensor, and an optional region, scales and sizes, of which one of the last two is there and not empty.
/// The nearest element may be of any type, and other filters need FP32.
extern const OpWith<InterpolateAttributes> kInterpolate;
/// A step for it that calls no kernel.
Owned<Step> lower_plain_interpolation();

}  // namespace weebill::graph
