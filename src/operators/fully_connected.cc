#include "operators/fully_connected.h"

#include "operators/validation.h"

namespace weebill {

Status FullyConnectedShape::validate() const {
  WEEBILL_TRY(require_nonzero("input_channels", input_channels));
  WEEBILL_TRY(require_nonzero("output_channels", output_channels));
  WEEBILL_TRY(require_stride("input_stride", input_stride, input_channels));
  return require_stride("output_stride", output_stride, output_channels);
}

Status FullyConnectedShape::validate_batch(const ProductType& type, size_t batch_size) const {
  WEEBILL_TRY(require_addressable("the input", {batch_size, input_stride, type.input_bytes()}));
  return require_addressable("the output", {batch_size, output_stride, type.output_bytes()});
}

WeightMatrix FullyConnectedShape::weights(const ProductArguments& arguments) const {
  const size_t per_byte = arguments.type->weights == Encoding::kNibble ? 2 : 1;
  return (arguments.flags & XNN_FLAG_TRANSPOSE_WEIGHTS) != 0 ? arguments.weights(1, round_up(output_channels, per_byte))
                                                             : arguments.weights(round_up(input_channels, per_byte), 1);
}

Status FullyConnected::create(const FullyConnectedShape& shape, const ProductArguments& arguments) {
  WEEBILL_TRY(shape.validate());
  WEEBILL_TRY(arguments.validate(shape.output_channels, shape.input_channels));
  shape_ = shape;
  gemm_ = Gemm::plan(arguments, 1, shape.output_channels, 1, shape.input_channels);
  const WeightMatrix weights = shape.weights(arguments);
  return weights_.create(
      arguments, shape.output_channels, shape.input_channels, {gemm_.layout(), weights.depth_stride}, gemm_.bytes(),
      [&](std::byte* packed) { gemm_.pack(arguments, weights, 0, {0, gemm_.panels.count}, packed); });
}

Status FullyConnected::reshape(size_t batch_size) {
  const ProductType& type = *gemm_.type;
  WEEBILL_TRY(shape_.validate_batch(type, batch_size));
  weights_.locate();
  operands_.input = Patches::matrix(nullptr, batch_size, shape_.input_channels, type.input_bytes(),
                                    shape_.input_stride * type.input_bytes());
  operands_.output_strides = ImageStrides::dense(shape_.output_stride * type.output_bytes(), 1, 1);
  return kSuccess;
}

Status FullyConnected::setup(const void* input, void* output, const xnn_quantization_params* quantization) {
  WEEBILL_TRY(weights_.require_final());
  WEEBILL_TRY(require_pointer("input", input));
  WEEBILL_TRY(require_pointer("output", output));
  if (gemm_.type->is_dynamic()) WEEBILL_TRY(require_pointer("quantization_params", quantization));
  operands_.input.data = at(input);
  operands_.weights = weights_.data();
  operands_.output = at(output);
  operands_.quantization = quantization;
  return kSuccess;
}

void FullyConnected::run(const Threads& threads) const {
  multiply(threads, gemm_, 1, operands_.input.images, [&](size_t) -> const GemmOperands& { return operands_; });
}

}  // namespace weebill
