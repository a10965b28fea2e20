// What tells one type of convolution or GEMM from another. Below the C API, this is all there is of a type.
#pragma once

#include <cstdint>

#include "dispatch/families.h"
#include "microkernels/gemm/gemm.h"
#include "microkernels/gemm/weight_matrix.h"

namespace weebill {

enum class WeightScales : uint8_t { kNone, kPerTensor, kPerChannel, kPerBlock };

struct GemmType {
  const Family<GemmKernels>* kernels;
  Element input;
  /// 4-bit weights are unsigned, with a zero point, unless GemmArguments finds them signed.
  Element weights;
  Element output;
  WeightScales scales;
  /// Whether it takes FP32 inputs and weights, and rounds both to `weights` before it multiplies.
  bool narrows = false;
  /// Whether it rounds each block of its FP32 inputs to bytes.
  bool rounds_blocks = false;
  /// Whether its nibbles count into a codebook.
  bool is_coded = false;

  constexpr size_t input_bytes() const { return bits_of(input) / 8; }
  constexpr size_t output_bytes() const { return bits_of(output) / 8; }

  constexpr bool has_integer_input() const { return input == Element::kInt8 || input == Element::kUint8; }
  constexpr bool has_integer_weights() const { return bits_of(weights) <= 8; }
  /// Whether the sums are scaled and rounded to bytes.
  constexpr bool requantizes() const { return output == Element::kInt8 || output == Element::kUint8; }
  /// Whether the output is the sums themselves, which wrap round as INT32 does. No scale or clamp applies.
  constexpr bool is_exact() const { return output == Element::kInt32; }

  /// Whether each image or row comes with a zero point and a scale of its own.
  constexpr bool is_dynamic() const { return has_integer_input() && !requantizes() && !is_exact(); }

  /// The kernels read FP32 inputs where they lie, and others from a converted copy on the stack.
  constexpr bool is_staged() const { return input != Element::kFloat || narrows || rounds_blocks; }

  constexpr Epilogue epilogue() const {
    if (is_exact()) return Epilogue::kExact;
    if (requantizes() || weights == output || narrows) return Epilogue::kNative;
    if (input == Element::kFloat && scales == WeightScales::kPerBlock) return Epilogue::kNative;
    return output == Element::kFloat ? Epilogue::kScaledToFloat : Epilogue::kScaledToHalf;
  }
};

namespace gemm_types {

using enum Element;

inline constexpr GemmType kF32{&families::kF32Gemm, kFloat, kFloat, kFloat, WeightScales::kNone};
inline constexpr GemmType kF16{&families::kF16Gemm, kHalf, kHalf, kHalf, WeightScales::kNone};
inline constexpr GemmType kF32F16{&families::kF16Gemm, kFloat, kHalf, kFloat, WeightScales::kNone};
inline constexpr GemmType kF32Bf16{&families::kF32Bf16Gemm, kFloat, kBFloat16, kFloat, WeightScales::kNone};
inline constexpr GemmType kF32AsBf16{&families::kBf16Gemm, kFloat, kBFloat16, kFloat, WeightScales::kNone, true};
inline constexpr GemmType kF32AsF16{&families::kF16ArithmeticGemm, kFloat, kHalf, kFloat, WeightScales::kNone, true};
inline constexpr GemmType kF32Qc8w{&families::kF32Qc8wGemm, kFloat, kInt8, kFloat, WeightScales::kPerChannel};
inline constexpr GemmType kF32Qc4w{&families::kF32Qc4wGemm, kFloat, kInt4, kFloat, WeightScales::kPerChannel};
inline constexpr GemmType kF32Qs8w{&families::kF32Q8wGemm, kFloat, kInt8, kFloat, WeightScales::kPerTensor};
inline constexpr GemmType kF32Qu8w{&families::kF32Q8wGemm, kFloat, kUint8, kFloat, WeightScales::kPerTensor};
inline constexpr GemmType kF32Qb8w{&families::kF32Qb8wGemm, kFloat, kInt8, kFloat, WeightScales::kPerBlock};
inline constexpr GemmType kF32Qbu8w{&families::kF32Qb8wGemm, kFloat, kUint8, kFloat, WeightScales::kPerBlock};
inline constexpr GemmType kF32Qb4w{&families::kF32Qb4wGemm, kFloat, kInt4, kFloat, WeightScales::kPerBlock};
inline constexpr GemmType kF32Coded{&families::kF32CodedGemm, kFloat, kInt4, kFloat,
                                    WeightScales::kPerBlock,  false,  false, true};
inline constexpr GemmType kRoundedQb4w{&families::kRoundingGemm, kFloat, kInt4, kFloat,
                                       WeightScales::kPerBlock,  false,  true};
inline constexpr GemmType kQs8{&families::kInt8Gemm, kInt8, kInt8, kInt8, WeightScales::kPerTensor};
inline constexpr GemmType kQs8Qc8w{&families::kInt8Gemm, kInt8, kInt8, kInt8, WeightScales::kPerChannel};
inline constexpr GemmType kQu8{&families::kInt8Gemm, kUint8, kUint8, kUint8, WeightScales::kPerTensor};
inline constexpr GemmType kQd8F32Qc8w{&families::kInt8Gemm, kInt8, kInt8, kFloat, WeightScales::kPerChannel};
inline constexpr GemmType kQd8F32Qcu8w{&families::kInt8Gemm, kInt8, kUint8, kFloat, WeightScales::kPerChannel};
inline constexpr GemmType kQd8F16Qc8w{&families::kInt8Gemm, kInt8, kInt8, kHalf, WeightScales::kPerChannel};
inline constexpr GemmType kQd8F32Qc4w{&families::kInt4Gemm, kInt8, kInt4, kFloat, WeightScales::kPerChannel};
inline constexpr GemmType kQd8F16Qc4w{&families::kInt4Gemm, kInt8, kInt4, kHalf, WeightScales::kPerChannel};
inline constexpr GemmType kQd8F32Qb4w{&families::kInt4BlockGemm, kInt8, kInt4, kFloat, WeightScales::kPerBlock};
inline constexpr GemmType kQd8F16Qb4w{&families::kInt4BlockGemm, kInt8, kInt4, kHalf, WeightScales::kPerBlock};
inline constexpr GemmType kS8S8ToS32{&families::kInt8Gemm, kInt8, kInt8, kInt32, WeightScales::kNone};
inline constexpr GemmType kS8U8ToS32{&families::kInt8Gemm, kInt8, kUint8, kInt32, WeightScales::kNone};
inline constexpr GemmType kU8S8ToS32{&families::kInt8Gemm, kUint8, kInt8, kInt32, WeightScales::kNone};
inline constexpr GemmType kU8U8ToS32{&families::kInt8Gemm, kUint8, kUint8, kInt32, WeightScales::kNone};

}  // namespace gemm_types
}  // namespace weebill
