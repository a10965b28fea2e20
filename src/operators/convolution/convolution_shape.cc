#include "operators/convolution/convolution_shape.h"

#include <cstring>

#include "operators/validation.h"

namespace weebill {

Status ConvolutionShape::validate(const GemmArguments& arguments) const {
  WEEBILL_TRY(window.validate(arguments.flags));
  WEEBILL_TRY(require_nonzero("groups", groups));
  WEEBILL_TRY(require_nonzero("group_input_channels", group_input_channels));
  WEEBILL_TRY(require_nonzero("group_output_channels", group_output_channels));
  WEEBILL_TRY(require_addressable(
      "the kernel", {groups, group_output_channels, window.height, window.width, group_input_channels, sizeof(float)}));
  WEEBILL_TRY(require_stride("the input's pixel stride", input_stride, input_channels()));
  WEEBILL_TRY(require_stride("the output's pixel stride", output_stride, output_channels()));
  return arguments.validate(output_channels(), depth());
}

Status ConvolutionShape::make_zeros(const GemmType& type, Buffer& zeros) const {
  if (type.is_staged()) return kSuccess;
  WEEBILL_TRY(zeros.reserve(input_channels() * sizeof(float), "padding"));
  std::memset(zeros.data(), 0, input_channels() * sizeof(float));
  return kSuccess;
}

Status ConvolutionShape::describe_images(const GemmType& type, size_t batch_size, const WindowAxis& rows,
                                         const WindowAxis& columns, const Buffer& zeros, GemmOperands& operands) const {
  WEEBILL_TRY(
      require_addressable("the input", {batch_size, rows.input, columns.input, input_stride, type.input_bytes()}));
  WEEBILL_TRY(
      require_addressable("the output", {batch_size, rows.output, columns.output, output_stride, type.output_bytes()}));
  operands.input = {nullptr,
                    batch_size,
                    rows,
                    columns,
                    group_input_channels,
                    type.input_bytes(),
                    ImageStrides::dense(input_stride * type.input_bytes(), rows.input, columns.input),
                    zeros.data()};
  operands.output_strides = ImageStrides::dense(output_stride * type.output_bytes(), rows.output, columns.output);
  return kSuccess;
}

}  // namespace weebill
