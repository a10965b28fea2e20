// The parameters with which every convolution's and deconvolution's create function begins and ends.
#pragma once

#include "operators/convolution/convolution_shape.h"

#define WEEBILL_SHAPE_PARAMETERS                                                                           \
  uint32_t pad_top, uint32_t pad_right, uint32_t pad_bottom, uint32_t pad_left, uint32_t kernel_height,    \
      uint32_t kernel_width, uint32_t stride_height, uint32_t stride_width, uint32_t dilation_height,      \
      uint32_t dilation_width, uint32_t groups, size_t group_input_channels, size_t group_output_channels, \
      size_t input_stride, size_t output_stride

#define WEEBILL_SHAPE                                                                                                 \
  (::weebill::ConvolutionShape{{pad_top, pad_right, pad_bottom, pad_left, kernel_height, kernel_width, stride_height, \
                                stride_width, dilation_height, dilation_width},                                       \
                               groups,                                                                                \
                               group_input_channels,                                                                  \
                               group_output_channels,                                                                 \
                               input_stride,                                                                          \
                               output_stride})

#define WEEBILL_LAST_PARAMETERS uint32_t flags, xnn_code_cache_t, xnn_weights_cache_t cache, xnn_operator_t *op_out
