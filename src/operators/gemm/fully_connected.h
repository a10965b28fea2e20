#pragma once

#include <cstddef>

#include "operators/gemm/gemm_loops.h"
#include "operators/gemm/packed_weights.h"
#include "operators/operator.h"

namespace weebill {

/// The members are in the order in which the C API takes them. Strides count elements.
struct FullyConnectedShape {
  size_t input_channels;
  size_t output_channels;
  size_t input_stride;
  size_t output_stride;

  [[nodiscard]] Status validate() const;
  /// Gives `operands` the sizes and strides of a batch, unless they overflow.
  [[nodiscard]] Status describe_batch(const GemmType& type, size_t batch_size, GemmOperands& operands) const;

  /// The weights are [output][input], or the other way round with XNN_FLAG_TRANSPOSE_WEIGHTS.
  WeightMatrix weights(const GemmArguments& arguments) const;
};

class FullyConnected final : public Operator {
 public:
  Status create(const FullyConnectedShape& shape, const GemmArguments& arguments);
  Status reshape(size_t batch_size);
  /// `quantization` has an entry for each row of a dynamically quantized input.
  Status setup(const void* input, void* output, const xnn_quantization_params* quantization = nullptr);

  bool is_empty() const override { return operands_.input.images == 0; }
  void run(const Threads& threads) const override;

  /// After reshape: the weights of one output channel, as they were given.
  void unpack_column(size_t column, float* numbers) const { gemm_.unpack_column(weights_.data(), column, numbers); }

 private:
  FullyConnectedShape shape_{};
  Gemm gemm_{};
  PackedWeights weights_;
  GemmOperands operands_{};
};

}  // namespace weebill
