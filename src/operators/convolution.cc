#include "operators/convolution.h"

#include <cstring>

#include "operators/validation.h"

namespace weebill {

Status ConvolutionShape::validate(const ProductArguments& arguments) const {
  WEEBILL_TRY(window.validate(arguments.flags));
  WEEBILL_TRY(require_nonzero("groups", groups));
  WEEBILL_TRY(require_nonzero("group_input_channels", group_input_channels));
  WEEBILL_TRY(require_nonzero("group_output_channels", group_output_channels));
  WEEBILL_TRY(require_addressable(
      "the kernel", {groups, group_output_channels, window.height, window.width, group_input_channels, sizeof(float)}));
  WEEBILL_TRY(require_stride("the input's pixel stride", input_stride, groups * group_input_channels));
  WEEBILL_TRY(require_stride("the output's pixel stride", output_stride, output_channels()));
  return arguments.validate(output_channels(), depth());
}

Status Convolution::create(const ConvolutionShape& shape, const ProductArguments& arguments,
                           const Family<DepthwiseKernels>* depthwise) {
  WEEBILL_TRY(shape.validate(arguments));
  const bool channels_last = (arguments.flags & XNN_FLAG_DEPTHWISE_CONVOLUTION) != 0;
  if (channels_last && shape.group_input_channels != 1) {
    return invalid("group_input_channels is %zu, and must be 1 with XNN_FLAG_DEPTHWISE_CONVOLUTION",
                   shape.group_input_channels);
  }
  shape_ = shape;
  type_ = arguments.type;
  flags_ = arguments.flags;
  const size_t columns = shape.output_channels();
  const WeightMatrix weights = channels_last ? arguments.weights(1, columns) : arguments.weights(shape.depth(), 1);

  is_depthwise_ = depthwise != nullptr && shape.group_input_channels == 1 && shape.group_output_channels == 1 &&
                  depthwise_.plan(depthwise->best(), arguments, shape.window, shape.groups);
  if (is_depthwise_) {
    return weights_.create(arguments, columns, shape.depth(), {depthwise_.layout(), weights.depth_stride},
                           depthwise_.bytes(), [&](std::byte* packed) { depthwise_.pack(arguments, weights, packed); });
  }

  if (!type_->is_staged()) {
    WEEBILL_TRY(zeros_.reserve(shape.group_input_channels * sizeof(float), "padding"));
    std::memset(zeros_.data(), 0, shape.group_input_channels * sizeof(float));
  }
  gemm_ =
      Gemm::plan(arguments, shape.groups, shape.group_output_channels, shape.window.taps(), shape.group_input_channels);
  group_bytes_ = gemm_.bytes().value();
  return weights_.create(arguments, columns, shape.depth(), {gemm_.layout(), weights.depth_stride},
                         gemm_.bytes() * shape.groups, [&](std::byte* packed) {
                           for (size_t group = 0; group < shape.groups; ++group) {
                             const size_t first = group * shape.group_output_channels;
                             gemm_.pack(arguments, weights.from(first), first, {0, gemm_.panels.count},
                                        packed + group * group_bytes_);
                           }
                         });
}

Status Convolution::reshape(size_t batch_size, size_t input_height, size_t input_width, size_t* output_height_out,
                            size_t* output_width_out) {
  const Patches& input = operands_.input;
  if (input.channels == 0 || batch_size != input.images || input_height != input.rows.input ||
      input_width != input.columns.input) {
    WEEBILL_TRY(plan_for(batch_size, input_height, input_width));
  }
  weights_.locate();
  report_output_size(input.rows.output, input.columns.output, output_height_out, output_width_out);
  return kSuccess;
}

Status Convolution::plan_for(size_t batch_size, size_t input_height, size_t input_width) {
  WindowAxis rows{};
  WindowAxis columns{};
  WEEBILL_TRY(shape_.window.slide(flags_, input_height, input_width, rows, columns));
  WEEBILL_TRY(require_addressable("the input",
                                  {batch_size, input_height, input_width, shape_.input_stride, type_->input_bytes()}));
  WEEBILL_TRY(require_addressable(
      "the output", {batch_size, rows.output, columns.output, shape_.output_stride, type_->output_bytes()}));
  const size_t input_stride = shape_.input_stride * type_->input_bytes();
  const size_t output_stride = shape_.output_stride * type_->output_bytes();
  operands_.input = {nullptr,
                     batch_size,
                     rows,
                     columns,
                     shape_.group_input_channels,
                     type_->input_bytes(),
                     ImageStrides::dense(input_stride, input_height, input_width),
                     zeros_.data()};
  operands_.output_strides = ImageStrides::dense(output_stride, rows.output, columns.output);
  if (is_depthwise_) depthwise_.reshape(rows, columns, input_stride, output_stride);
  return kSuccess;
}

Status Convolution::setup(const void* input, void* output, const xnn_quantization_params* quantization) {
  WEEBILL_TRY(weights_.require_final());
  WEEBILL_TRY(require_pointer("input", input));
  WEEBILL_TRY(require_pointer("output", output));
  if (type_->is_dynamic()) WEEBILL_TRY(require_pointer("quantization_params", quantization));
  operands_.input.data = at(input);
  operands_.weights = weights_.data();
  operands_.output = at(output);
  operands_.quantization = quantization;
  return kSuccess;
}

void Convolution::run(const Threads& threads) const {
  if (is_depthwise_) {
    depthwise_.run(threads, operands_.input.images, operands_.input.data, operands_.weights, operands_.output);
    return;
  }
  multiply(threads, gemm_, shape_.groups, operands_.input.count(), [&](size_t group) {
    GemmOperands operands = operands_;
    operands.input.data += group * shape_.group_input_channels * type_->input_bytes();
    operands.weights += group * group_bytes_;
    operands.output += group * shape_.group_output_channels * type_->output_bytes();
    return operands;
  });
}

}  // namespace weebill
