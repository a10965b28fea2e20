// Bilinear resizing of an NHWC image. A plane of an NCHW image is an image of one channel.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"

namespace weebill {

/// Bytes are blended with weights of this many fractional bits, exactly, and then rounded once, half up.
inline constexpr int kResizeWeightBits = 11;

/// The two input rows or columns that an output one lies between. `second` is `first` or the next.
struct ResizeTap {
  uint32_t first;
  uint32_t second;
  /// The share of `second`, as a float and in fixed point.
  float weight;
  int32_t fixed_weight;
};

struct ResizeShape {
  /// One for each row and column of the output.
  const ResizeTap* rows;
  const ResizeTap* columns;
  size_t input_width;
  size_t output_width;
  size_t channels;
  /// Between pixels, in elements.
  size_t input_stride;
  size_t output_stride;
};

/// Writes the output's `rows`. Both pointers are to the start of the image.
using ResizeKernel = void (*)(const ResizeShape& shape, Range rows, const void* input, void* output);

struct ResizeKernels {
  ResizeKernel f32;
  ResizeKernel f16;
  ResizeKernel s8;
  ResizeKernel u8;
};

}  // namespace weebill
