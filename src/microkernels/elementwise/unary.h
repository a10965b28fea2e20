// Unary elementwise kernels whose input and output have one type.
#pragma once

#include <xnnpack.h>

#include <cstddef>

namespace weebill {

/// Operations that graphs have, and the C API lacks: x × sigmoid(x), and GELU's approximation by tanh.
inline constexpr auto kUnarySilu = static_cast<xnn_unary_operator>(xnn_unary_sign + 1);
inline constexpr auto kUnaryTanhGelu = static_cast<xnn_unary_operator>(xnn_unary_sign + 2);
inline constexpr size_t kUnaryOperators = kUnaryTanhGelu + 1;

/// As xnn_unary_convert, except that an 8-bit output is x / scale, as ONNX has it, and not x × (1 / scale), which can
/// be a step away near a tie. Its kernels are conversions, so kUnaryOperators doesn't count it.
inline constexpr auto kUnaryQuantizeByDivision = static_cast<xnn_unary_operator>(xnn_unary_sign + 3);

/// The output may be the input. Only clamp, ELU and leaky ReLU read `params`.
using UnaryKernel = void (*)(size_t count, const void* input, void* output, xnn_unary_params params);

/// Indexed by xnn_unary_operator, of which convert is the identity. A set leaves NULL what a lesser set does as well.
/// The scalar set has every FP32 and INT32 operation that exists; what no set has for FP16 goes through FP32.
///
/// vector_math.h states the errors, and the operations that it doesn't have are correctly rounded. INT32 wraps around,
/// and truncates a clamp's bounds.
struct UnaryKernels {
  using ByOperator = UnaryKernel[kUnaryOperators];
  ByOperator f32, f16, i32;
  void (*erf)(size_t count, const float* input, float* output);
};

}  // namespace weebill
