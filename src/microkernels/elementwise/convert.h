// Conversions between FP32 and each type that a tensor can hold. Any operation on any type can run as widen, FP32
// kernel, narrow, so only the busiest pairs need kernels of their own.
#pragma once

#include <xnnpack.h>

#include <cstddef>

namespace weebill {

/// Converts `count` elements. Only the 8-bit types read `quantization`.
using ConvertKernel = void (*)(size_t count, const void* input, void* output, xnn_quantization_params quantization);

struct Conversion {
  /// To FP32. A byte q becomes (q − zero point) × scale.
  ConvertKernel widen;
  /// From FP32.
  ///   FP16, BF16   round to nearest even.
  ///   8 bits       x × (1 / scale) rounds to nearest even, gains the zero point and saturates. NaN counts as 0.
  ///   INT32        rounds ties away from zero, and saturates at the last FP32 values that fit. NaN gives 0.
  ConvertKernel narrow;
  /// The same from x / scale. Only the 8-bit types have it.
  ConvertKernel narrow_by_division = nullptr;
};

/// A set leaves NULL what a lesser set does as well. All sets give the same bits, a NaN's payload aside.
struct ConvertKernels {
  Conversion f32, f16, bf16, qs8, qu8, i32;
};

}  // namespace weebill
