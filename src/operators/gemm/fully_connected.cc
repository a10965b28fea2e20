#include "operators/gemm/fully_connected.h"

#include "operators/validation.h"

namespace weebill {

Status FullyConnectedShape::validate() const {
  WEEBILL_TRY(require_nonzero("input_channels", input_channels));
  WEEBILL_TRY(require_nonzero("output_channels", output_channels));
  WEEBILL_TRY(require_stride("input_stride", input_stride, input_channels));
  return require_stride("output_stride", output_stride, output_channels);
}

Status FullyConnectedShape::describe_batch(const GemmType& type, size_t batch_size, GemmOperands& operands) const {
  WEEBILL_TRY(require_addressable("the input", {batch_size, input_stride, type.input_bytes()}));
  WEEBILL_TRY(require_addressable("the output", {batch_size, output_stride, type.output_bytes()}));
  operands = GemmOperands::matrices(type, batch_size, input_channels, input_stride, output_stride);
  return kSuccess;
}

WeightMatrix FullyConnectedShape::weights(const GemmArguments& arguments) const {
  const size_t per_byte = arguments.type->weights == Element::kInt4 ? 2 : 1;
  return (arguments.flags & XNN_FLAG_TRANSPOSE_WEIGHTS) != 0 ? arguments.weights(1, output_channels)
                                                             : arguments.weights(round_up(input_channels, per_byte), 1);
}

Status FullyConnected::create(const FullyConnectedShape& shape, const GemmArguments& arguments) {
  WEEBILL_TRY(shape.validate());
  WEEBILL_TRY(arguments.validate(shape.output_channels, shape.input_channels));
  shape_ = shape;
  gemm_ = Gemm::plan(arguments, 1, shape.output_channels, 1, shape.input_channels);
  const WeightMatrix weights = shape.weights(arguments);
  return weights_.create(arguments, shape.output_channels, shape.input_channels, {gemm_.layout(), weights.depth_stride},
                         gemm_.bytes(), [&](std::byte* packed) { gemm_.pack_groups(arguments, weights, packed); });
}

Status FullyConnected::reshape(size_t batch_size) {
  weights_.locate();
  return shape_.describe_batch(*gemm_.type, batch_size, operands_);
}

Status FullyConnected::setup(const void* input, void* output, const xnn_quantization_params* quantization) {
  WEEBILL_TRY(weights_.require_final());
  return operands_.bind(*gemm_.type, input, weights_.data(), output, quantization);
}

void FullyConnected::run(const Threads& threads) const { multiply_groups(threads, gemm_, operands_); }

}  // namespace weebill
