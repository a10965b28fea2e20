#pragma once

#include <cstddef>
#include <cstdint>

#include "base/memory.h"
#include "operators/gemm/gemm_loops.h"
#include "operators/window.h"

namespace weebill {

/// What convolution and deconvolution are given at create, in the order in which the C API takes it. Strides count
/// elements from pixel to pixel.
struct ConvolutionShape {
  Window window;
  uint32_t groups;
  size_t group_input_channels;
  size_t group_output_channels;
  size_t input_stride;
  size_t output_stride;

  size_t input_channels() const { return groups * group_input_channels; }
  size_t output_channels() const { return groups * group_output_channels; }
  size_t depth() const { return window.taps() * group_input_channels; }

  /// Checks the arguments too.
  [[nodiscard]] Status validate(const GemmArguments& arguments) const;

  /// What a tap in the padding reads in all the groups, for types that are read where they lie.
  [[nodiscard]] Status make_zeros(const GemmType& type, Buffer& zeros) const;

  /// Gives `operands` the sizes and strides of the first group of a batch, unless they overflow.
  [[nodiscard]] Status describe_images(const GemmType& type, size_t batch_size, const WindowAxis& rows,
                                       const WindowAxis& columns, const Buffer& zeros, GemmOperands& operands) const;
};

}  // namespace weebill
