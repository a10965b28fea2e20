#pragma once

#include <cstdint>

#include "graph/primitives/support/axes.h"

namespace weebill::graph {

/// As ONNX's Resize defines them.
struct ResizeAttributes {
  enum class Filter : uint8_t { kNearest, kLinear, kCubic };
  enum class Mapping : uint8_t {
    kHalfPixel,
    kHalfPixelSymmetric,
    kPytorchHalfPixel,
    kAlignCorners,
    kAsymmetric,
    kCrop,
    /// (index + 0.5) / scale
    kHalfPixelUp,
    // TFLite's, for the nearest element. The place is index × step, or if Up, (index + 0.5) × step, all in FP32. The
    // step is input / output, or where corners are aligned and the output is above 1, (input − 1) / (output − 1).
    kFp32Asymmetric,
    kFp32HalfPixelUp,
    kFp32AlignCorners,
    kFp32AlignCornersUp,
  };
  /// The last is opset 10's: up on an axis that shrinks, and down on any other.
  enum class Rounding : uint8_t { kHalfDown, kHalfUp, kDown, kUp, kUpIfShrinking };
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

void name_fields(auto& f, ResizeAttributes& a) {
  using A = ResizeAttributes;
  f("filter", a.filter, A::Filter::kNearest, A::Filter::kCubic);
  f("mapping", a.mapping, A::Mapping::kHalfPixel, A::Mapping::kFp32AlignCornersUp);
  f("rounding", a.rounding, A::Rounding::kHalfDown, A::Rounding::kUpIfShrinking);
  f("aspect", a.aspect, A::Aspect::kStretch, A::Aspect::kNotSmaller);
  f("antialiases", a.antialiases);
  f("excludes_outside", a.excludes_outside);
  f("cubic_coefficient", a.cubic_coefficient);
  f("outside_value", a.outside_value);
  name_fields(f, a.axes);
}

/// Takes a tensor, and an optional region, scales and sizes, of which one of the last two is there and not empty.
/// The nearest element may be of any type, and other filters take FP32 or FP64. Plain bilinear resizing of an NHWC
/// tensor takes FP16 and quantized bytes too.
extern const Primitive<"resize", ResizeAttributes> kResize;

}  // namespace weebill::graph
