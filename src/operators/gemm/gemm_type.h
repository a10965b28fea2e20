// What tells one type of convolution or matrix product from another. Below the C API, this is all there is of a type.
#pragma once

#include <cstdint>

#include "dispatch/gemm.h"
#include "microkernels/gemm/weight_matrix.h"

namespace weebill {

enum class WeightScales : uint8_t { kNone, kPerTensor, kPerChannel, kPerBlock };

struct GemmType {
  const Family<GemmKernels>* kernels;
  Encoding input;
  Encoding weights;
  Encoding output;
  WeightScales scales;
  /// Whether it takes FP32 inputs and weights, and rounds both to `weights` before it multiplies.
  bool narrows = false;

  constexpr size_t input_bytes() const { return bits_of(input) / 8; }
  constexpr size_t output_bytes() const { return bits_of(output) / 8; }

  /// Whether each image or row comes with a zero point and a scale of its own.
  constexpr bool is_dynamic() const { return is_integer(input) && !is_integer(output); }

  /// The kernels read FP32 inputs where they lie, and others from a converted copy on the stack.
  constexpr bool is_staged() const { return input != Encoding::kFloat || narrows; }

  constexpr Epilogue finish() const {
    if (is_integer(output) || weights == output || narrows) return Epilogue::kNative;
    return output == Encoding::kFloat ? Epilogue::kScaledToFloat : Epilogue::kScaledToHalf;
  }
};

namespace gemm_types {

using enum Encoding;
using enum WeightScales;

inline constexpr GemmType kF32{&kF32Gemm, kFloat, kFloat, kFloat, kNone};
inline constexpr GemmType kF16{&kF16Gemm, kHalf, kHalf, kHalf, kNone};
inline constexpr GemmType kF32F16{&kF16Gemm, kFloat, kHalf, kFloat, kNone};
inline constexpr GemmType kF32F16ToF16{&kF16Gemm, kFloat, kHalf, kHalf, kNone};
inline constexpr GemmType kF32AsBf16{&kBf16Gemm, kFloat, kBFloat16, kFloat, kNone, true};
inline constexpr GemmType kF32AsF16{&kF16ArithmeticGemm, kFloat, kHalf, kFloat, kNone, true};
inline constexpr GemmType kF32Qc8w{&kF32Qc8wGemm, kFloat, kInt8, kFloat, kPerChannel};
inline constexpr GemmType kF32Qc4w{&kF32Qc4wGemm, kFloat, kNibble, kFloat, kPerChannel};
inline constexpr GemmType kQs8{&kInt8Gemm, kInt8, kInt8, kInt8, kPerTensor};
inline constexpr GemmType kQs8Qc8w{&kInt8Gemm, kInt8, kInt8, kInt8, kPerChannel};
inline constexpr GemmType kQu8{&kInt8Gemm, kUint8, kUint8, kUint8, kPerTensor};
inline constexpr GemmType kQd8F32Qc8w{&kInt8Gemm, kInt8, kInt8, kFloat, kPerChannel};
inline constexpr GemmType kQd8F16Qc8w{&kInt8Gemm, kInt8, kInt8, kHalf, kPerChannel};
inline constexpr GemmType kQd8F32Qc4w{&kInt4Gemm, kInt8, kNibble, kFloat, kPerChannel};
inline constexpr GemmType kQd8F16Qc4w{&kInt4Gemm, kInt8, kNibble, kHalf, kPerChannel};
inline constexpr GemmType kQd8F32Qb4w{&kInt4BlockGemm, kInt8, kNibble, kFloat, kPerBlock};
inline constexpr GemmType kQd8F16Qb4w{&kInt4BlockGemm, kInt8, kNibble, kHalf, kPerBlock};

}  // namespace gemm_types
}  // namespace weebill
