#include "operators/convolution/deconvolution.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "base/hash.h"

namespace weebill {

Status Deconvolution::create(const ConvolutionShape& shape, GemmArguments arguments) {
  arguments.flags &= ~XNN_FLAG_TENSORFLOW_SAME_PADDING;
  WEEBILL_TRY(shape.validate(arguments));
  const Window& window = shape.window;
  shape_ = shape;
  type_ = arguments.type;
  rows_ = {window.height, window.stride_height, window.dilation_height, window.pad_top, window.pad_bottom};
  columns_ = {window.width, window.stride_width, window.dilation_width, window.pad_left, window.pad_right};
  WEEBILL_TRY(shape.make_zeros(*type_, zeros_));

  WEEBILL_TRY(sub_kernels_.reserve(CheckedSize(sub_kernel_count()) * sizeof(SubKernel), "the phases of the kernel"));
  const std::span sub_kernels(sub_kernels_.data<SubKernel>(), sub_kernel_count());
  CheckedSize bytes = 0;
  uint32_t layout = hash_values(2, {window.height, window.width, rows_.period(), columns_.period()});
  for (size_t index = 0; index < sub_kernels.size(); ++index) {
    const bool has_taps = index + 1 < sub_kernels.size();
    const size_t width = columns_.first_taps();
    const size_t taps = has_taps ? rows_.taps_from(index / width) * columns_.taps_from(index % width) : 1;
    const Gemm gemm = Gemm::plan(arguments, shape.groups, shape.group_output_channels, taps,
                                 has_taps ? shape.group_input_channels : 1);
    sub_kernels[index] = {gemm, bytes.value()};
    bytes = bytes + gemm.bytes();
    layout = hash_values(layout, {gemm.layout()});
  }

  const WeightMatrix weights = arguments.weights(shape.depth(), 1);
  Buffer gathered;
  WEEBILL_TRY(gathered.reserve(shape.output_channels() * sub_kernels[0].gemm.depth * bits_of(weights.element) / 8,
                               "a phase of the kernel"));
  return weights_.create(arguments, shape.output_channels(), shape.depth(), {layout}, bytes, [&](std::byte* packed) {
    for (size_t index = 0; index < sub_kernels.size(); ++index) {
      const auto& [gemm, offset] = sub_kernels[index];
      gather(weights, index, gathered.data());
      gemm.pack_groups(arguments, {gathered.data(), weights.element, weights.flip, 0, gemm.depth, 1}, packed + offset);
    }
  });
}

void Deconvolution::gather(const WeightMatrix& weights, size_t sub_kernel, std::byte* gathered) const {
  const size_t element_bytes = bits_of(weights.element) / 8;
  if (sub_kernel + 1 == sub_kernel_count()) {
    std::memset(gathered, 0, shape_.output_channels() * element_bytes);
    return;
  }
  const size_t tap_bytes = shape_.group_input_channels * element_bytes;
  const size_t last_row = rows_.last_tap(sub_kernel / columns_.first_taps());
  const size_t last_column = columns_.last_tap(sub_kernel % columns_.first_taps());
  const size_t row_period = rows_.period();
  const size_t column_period = columns_.period();
  for (size_t channel = 0; channel < shape_.output_channels(); ++channel) {
    // Each count ends by wrapping round.
    for (size_t i = last_row; i <= last_row; i -= row_period) {
      for (size_t j = last_column; j <= last_column; j -= column_period, gathered += tap_bytes) {
        std::memcpy(gathered, at(weights.data, ((channel * rows_.taps + i) * columns_.taps + j) * tap_bytes),
                    tap_bytes);
      }
    }
  }
}

Status Deconvolution::reshape(size_t batch_size, size_t input_height, size_t input_width, uint32_t adjustment_height,
                              uint32_t adjustment_width, size_t* output_height_out, size_t* output_width_out) {
  WEEBILL_TRY(rows_.resize("height", input_height, adjustment_height));
  WEEBILL_TRY(columns_.resize("width", input_width, adjustment_width));
  WEEBILL_TRY(shape_.describe_images(*type_, batch_size, {rows_.input, rows_.output, 1, 1, 1, 0},
                                     {columns_.input, columns_.output, 1, 1, 1, 0}, zeros_, operands_));
  weights_.locate();
  report_output_size(rows_.output, columns_.output, output_height_out, output_width_out);
  return kSuccess;
}

Status Deconvolution::setup(const void* input, void* output, const xnn_quantization_params* quantization) {
  WEEBILL_TRY(weights_.require_final());
  return operands_.bind(*type_, input, weights_.data(), output, quantization);
}

void Deconvolution::run(const Threads& threads) const {
  for (size_t y = 0; y < std::min(rows_.stride, rows_.output); ++y) {
    for (size_t x = 0; x < std::min(columns_.stride, columns_.output); ++x) run_phase(threads, y, x);
  }
}

void Deconvolution::run_phase(const Threads& threads, size_t y, size_t x) const {
  const TransposedAxis::Phase rows = rows_.phase(y);
  const TransposedAxis::Phase columns = columns_.phase(x);
  GemmOperands phase = operands_;
  Patches& input = phase.input;
  input.data += rows.skipped * input.strides.line + columns.skipped * input.strides.pixel;
  input.rows = rows.window;
  input.columns = columns.window;
  size_t index = rows.first_tap * columns_.first_taps() + columns.first_tap;
  if (rows.first_tap == rows_.first_taps() || columns.first_tap == columns_.first_taps()) {
    index = sub_kernel_count() - 1;
    input.rows = {0, rows.window.output, 1, 1, 1, 0};
    input.columns = {0, columns.window.output, 1, 1, 1, 0};
    input.channels = 1;
  }
  const SubKernel& sub_kernel = sub_kernels_.data<SubKernel>()[index];
  phase.weights += sub_kernel.offset;
  phase.output += y * phase.output_strides.line + x * phase.output_strides.pixel;
  phase.output_strides.line *= rows_.stride;
  phase.output_strides.pixel *= columns_.stride;
  multiply_groups(threads, sub_kernel.gemm, phase);
}

}  // namespace weebill
