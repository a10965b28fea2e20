#pragma once

#include <cstddef>
#include <cstdint>

#include "operators/depthwise.h"
#include "operators/gemm_loops.h"
#include "operators/operator.h"
#include "operators/packed_weights.h"
#include "operators/window.h"

namespace weebill {

/// The members are in the order in which the C API takes them. Strides count elements from pixel to pixel.
struct ConvolutionShape {
  Window window;
  uint32_t groups;
  size_t group_input_channels;
  size_t group_output_channels;
  size_t input_stride;
  size_t output_stride;

  size_t output_channels() const { return groups * group_output_channels; }
  size_t depth() const { return window.taps() * group_input_channels; }

  /// Checks the arguments too.
  [[nodiscard]] Status validate(const ProductArguments& arguments) const;
};

/// NHWC convolution of any type.
class Convolution final : public Operator {
 public:
  /// `depthwise` is NULL for a type that has no such kernels.
  Status create(const ConvolutionShape& shape, const ProductArguments& arguments,
                const Family<DepthwiseKernels>* depthwise);
  Status reshape(size_t batch_size, size_t input_height, size_t input_width, size_t* output_height_out,
                 size_t* output_width_out);
  /// `quantization` has an entry for each image of a dynamically quantized input.
  Status setup(const void* input, void* output, const xnn_quantization_params* quantization = nullptr);

  bool is_empty() const override { return operands_.input.images == 0; }
  void run(const Threads& threads) const override;

 private:
  Status plan_for(size_t batch_size, size_t input_height, size_t input_width);

  ConvolutionShape shape_{};
  const ProductType* type_ = nullptr;
  uint32_t flags_ = 0;
  bool is_depthwise_ = false;
  Depthwise depthwise_;
  Gemm gemm_{};
  size_t group_bytes_ = 0;
  PackedWeights weights_;
  Buffer zeros_;
  /// Of the first group.
  GemmOperands operands_{};
};

}  // namespace weebill
