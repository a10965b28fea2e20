// Random weights of any type of convolution or GEMM, and that type's arithmetic in plain loops.
#pragma once

#include <xnnpack.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "operators/gemm/gemm_arguments.h"
#include "test/support/operator.h"
#include "test/support/pixels.h"

namespace weebill::test {

PixelType pixel_type(Element element);

/// A column is an output channel. The sums of random inputs come out near 1, or spread over a byte's range.
class Weights {
 public:
  /// The kernel lies as [column][depth], or if `depth_first` the other way round within each of the `matrices`.
  /// Its buffers touch a guard page, unless they are for XNNPACK.
  Weights(Random& random, const GemmType& gemm, size_t columns, size_t depth, bool depth_first, Library library,
          size_t matrices = 1);

  /// Leaves nothing but the product, as in batch matrix multiply.
  void drop_bias_and_clamp();

  /// For `count` rows or images: random if the input is dynamically quantized, and else the input's own.
  std::vector<xnn_quantization_params> draw_quantization(Random& random, size_t count) const;

  /// The output for a row of inputs, from which their zero point has been taken.
  double output_for(std::span<const double> inputs, size_t column, float input_scale) const;

  /// How far a right output may lie from `expected`.
  double tolerance(const std::vector<double>& expected) const;

  AnyPointer kernel() const { return {arguments.kernel}; }
  AnyPointer bias() const { return {arguments.bias}; }
  AnyPointer scales() const { return {arguments.kernel_scale}; }

  /// A test may change or spoil these before it creates an operator.
  GemmArguments arguments;
  float tensor_scale = 1;

 private:
  void draw_kernel(Random& random, bool depth_first, size_t matrices);
  void draw_scales(Random& random);
  const void* keep(Random& random, PixelType type, const std::vector<double>& values);
  double scale_at(size_t column, size_t k) const;

  size_t columns_;
  size_t depth_;
  Library library_;
  /// As [column][depth], less their zero point.
  std::vector<double> values_;
  std::vector<double> scales_;
  std::vector<double> biases_;
  std::vector<Pixels> buffers_;
};

}  // namespace weebill::test

// Each type's name in gemm_types and in the C API, and the arguments that its create functions take from `w`.
#define WEEBILL_CLAMP w.arguments.output_min, w.arguments.output_max
#define WEEBILL_FLOATS w.kernel(), w.bias(), WEEBILL_CLAMP
#define WEEBILL_BYTES(...)                                                                  \
  w.arguments.input.zero_point, w.arguments.input.scale, __VA_ARGS__, w.kernel(), w.bias(), \
      w.arguments.output.zero_point, w.arguments.output.scale, WEEBILL_CLAMP

#define WEEBILL_FLOAT_TYPES(X) X(kF32, f32, WEEBILL_FLOATS) X(kF16, f16, WEEBILL_FLOATS)

#define WEEBILL_DECONVOLUTION_TYPES(X)                                       \
  WEEBILL_FLOAT_TYPES(X)                                                     \
  X(kQs8, qs8, WEEBILL_BYTES(w.tensor_scale))                                \
  X(kQs8Qc8w, qs8_qc8w, WEEBILL_BYTES(w.scales()))                           \
  X(kQu8, qu8, WEEBILL_BYTES(w.arguments.kernel_zero_point, w.tensor_scale)) \
  X(kQd8F32Qc8w, qd8_f32_qc8w, w.scales(), WEEBILL_FLOATS)

#define WEEBILL_CONVOLUTION_TYPES(X) \
  WEEBILL_DECONVOLUTION_TYPES(X) X(kQd8F16Qc8w, qd8_f16_qc8w, w.scales(), WEEBILL_FLOATS)

#define WEEBILL_NIBBLES w.arguments.kernel_zero_point, w.scales(), WEEBILL_FLOATS
#define WEEBILL_FULLY_CONNECTED_TYPES(X)                                \
  WEEBILL_CONVOLUTION_TYPES(X)                                          \
  X(kF32F16, f32_f16, WEEBILL_FLOATS)                                   \
  X(kF32Qc8w, f32_qc8w, w.scales(), WEEBILL_FLOATS)                     \
  X(kF32Qc4w, f32_qc4w, WEEBILL_NIBBLES)                                \
  X(kQd8F32Qc4w, qd8_f32_qc4w, WEEBILL_NIBBLES)                         \
  X(kQd8F16Qc4w, qd8_f16_qc4w, WEEBILL_NIBBLES)                         \
  X(kQd8F32Qb4w, qd8_f32_qb4w, w.arguments.block_size, WEEBILL_NIBBLES) \
  X(kQd8F16Qb4w, qd8_f16_qb4w, w.arguments.block_size, WEEBILL_NIBBLES)
