// Binary elementwise kernels.
#pragma once

#include <xnnpack.h>

#include <cstddef>
#include <cstdint>

namespace weebill {

inline constexpr size_t kBinaryOperators = xnn_binary_shift_right_arithmetic + 1;
/// An operation that graphs have, and the C API lacks: a × sigmoid(a) × b.
inline constexpr auto kBinarySwiglu = static_cast<xnn_binary_operator>(kBinaryOperators);

struct BinaryOperand {
  const void* data;
  /// In elements. 0 gives every row the same values.
  size_t row_stride;
  /// Whether a row is one element, which serves every column.
  bool is_repeated;
};

/// The constants of an 8-bit kernel, which works in FP32 without fusing, so that every set gives the same bits:
///
///   add, subtract   a × a_factor + b × b_factor + offset
///   multiply        (a − a_zero_point) × (b − b_zero_point) × a_factor + offset
///
/// The result rounds to nearest even and saturates.
struct BinaryScaling {
  /// Up to this size, a factor loses less than 0.02 of a step to cancellation and can't overflow an int32.
  static constexpr float kMaxFactor = 256;

  float a_factor;
  float b_factor;
  float offset;
  int32_t a_zero_point;
  int32_t b_zero_point;
};

/// `rows` × `columns` outputs, dense. The output may be an operand that has its shape. At most one operand is repeated.
struct BinaryTile {
  size_t rows;
  size_t columns;
  BinaryOperand a;
  BinaryOperand b;
  void* output;
  BinaryScaling scaling;
};

using BinaryKernel = void (*)(const BinaryTile& tile);

/// Indexed by xnn_binary_operator. A set leaves NULL what a lesser set does as well. The scalar set has every FP32 and
/// INT32 operation that exists; what no set has for the other types goes through FP32.
///
/// Maximum and minimum give NaN if either operand is NaN. Copysign, modulus, atan2 and pow are C's. INT32 wraps around,
/// divides so that the remainder is never negative, gives 0 for a divisor of 0, and shifts by the count's low five
/// bits.
struct BinaryKernels {
  using ByOperator = BinaryKernel[kBinarySwiglu + 1];
  ByOperator f32, f16, qs8, qu8, i32;
};

}  // namespace weebill
