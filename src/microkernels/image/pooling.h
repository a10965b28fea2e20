// Kernels that reduce a sliding window of an NHWC image, and the one that undoes argmax pooling.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "microkernels/window_axis.h"

namespace weebill {

/// One image. For unpooling, the axes are those of the pooling that it undoes: their `input` is the larger side.
struct PoolingShape {
  WindowAxis rows;
  WindowAxis columns;
  size_t channels;
  /// Between the pixels that the kernel reads and writes, in elements.
  size_t input_stride;
  size_t output_stride;
  size_t index_stride;
};

struct PoolingParameters {
  /// In the output's own units, also where that is a byte.
  float output_min;
  float output_max;
  /// Only for the QU8 average: clamp(round(scale × Σ(input − input_zero_point)) + output_zero_point).
  float scale;
  int32_t input_zero_point;
  int32_t output_zero_point;
};

/// Where an image starts in each tensor. Only argmax pooling, which writes it, and unpooling have an index.
struct PoolingTensors {
  const void* input;
  void* output;
  uint32_t* index;
};

/// Works on the windows of `rows`, counted on the pooled side.
using PoolingKernel = void (*)(const PoolingShape& shape, const PoolingParameters& parameters, Range rows,
                               const PoolingTensors& tensors);

struct PoolingKernels {
  /// Padding is left out, and a NaN wins. Along an axis where a window meets only padding, it takes the pixel
  /// nearest to its first tap.
  PoolingKernel max_f32;
  PoolingKernel max_f16;
  PoolingKernel max_s8;
  PoolingKernel max_u8;
  /// Padding is left out of the sum and the divisor. A window that holds only padding gives 0.
  PoolingKernel average_f32;
  PoolingKernel average_f16;
  /// The window has at most kMaxQuantizedTaps.
  PoolingKernel average_qu8;
  /// Taps are numbered column by column, and one in the padding reads the nearest pixel. The first NaN wins, or else
  /// the first maximum. Neither this nor unpool_x32 dilates or clamps.
  PoolingKernel argmax_f32;
  /// Zeroes each window, but for the tap that the index names. A tap in the padding stands for the nearest pixel. An
  /// index past the window, or a window that holds only padding, places nothing. The stride is the window's size.
  PoolingKernel unpool_x32;
};

/// The sum of this many bytes fits in 32 bits.
inline constexpr size_t kMaxQuantizedTaps = size_t{1} << 23;

}  // namespace weebill
