#pragma once

#include <cstddef>
#include <cstdint>

#include "operators/convolution/convolution_shape.h"
#include "operators/convolution/transposed_axis.h"
#include "operators/gemm/gemm_loops.h"
#include "operators/gemm/packed_weights.h"
#include "operators/operator.h"

namespace weebill {

/// NHWC transposed convolution of any type. Outputs that lie a stride apart meet the same taps, so each such phase of
/// the output is a plain convolution, and no zeros between the inputs are multiplied.
class Deconvolution final : public Operator {
 public:
  /// The window's padding is cropped from the output.
  Status create(const ConvolutionShape& shape, GemmArguments arguments);
  Status reshape(size_t batch_size, size_t input_height, size_t input_width, uint32_t adjustment_height,
                 uint32_t adjustment_width, size_t* output_height_out, size_t* output_width_out);
  /// `quantization` has an entry for each image of a dynamically quantized input.
  Status setup(const void* input, void* output, const xnn_quantization_params* quantization = nullptr);

  bool is_empty() const override { return operands_.input.images == 0; }
  void run(const Threads& threads) const override;

 private:
  /// The taps that follow from one first row and first column of the kernel. The last has none, and gives the bias.
  struct SubKernel {
    Gemm gemm;
    size_t offset;
  };

  size_t sub_kernel_count() const { return rows_.first_taps() * columns_.first_taps() + 1; }
  void gather(const WeightMatrix& weights, size_t sub_kernel, std::byte* gathered) const;
  void run_phase(const Threads& threads, size_t y, size_t x) const;

  ConvolutionShape shape_{};
  const GemmType* type_ = nullptr;
  TransposedAxis rows_{};
  TransposedAxis columns_{};
  Buffer sub_kernels_;
  PackedWeights weights_;
  Buffer zeros_;
  /// Of the whole images and the first group.
  GemmOperands operands_{};
};

}  // namespace weebill
