// FP16 convolution.
#include "api/life_cycle.h"
#include "operators/convolution.h"

using namespace weebill;

namespace {

constexpr Kind<Convolution> kF16{"convolution2d_nhwc_f16"};

}  // namespace

xnn_status xnn_create_convolution2d_nhwc_f16(uint32_t pad_top, uint32_t pad_right, uint32_t pad_bottom,
                                             uint32_t pad_left, uint32_t kernel_height, uint32_t kernel_width,
                                             uint32_t stride_height, uint32_t stride_width, uint32_t dilation_height,
                                             uint32_t dilation_width, uint32_t groups, size_t group_input_channels,
                                             size_t group_output_channels, size_t input_stride, size_t output_stride,
                                             const void* kernel, const void* bias, float output_min, float output_max,
                                             uint32_t flags, xnn_code_cache_t, xnn_weights_cache_t cache,
                                             xnn_operator_t* op_out) {
  const ConvolutionShape shape{{pad_top, pad_right, pad_bottom, pad_left, kernel_height, kernel_width, stride_height,
                                stride_width, dilation_height, dilation_width},
                               groups,
                               group_input_channels,
                               group_output_channels,
                               input_stride,
                               output_stride};
  return create(kF16, flags, op_out, shape,
                float_arguments(product_types::kF16, kernel, bias, output_min, output_max, flags, cache),
                &kF16Depthwise);
}

xnn_status xnn_reshape_convolution2d_nhwc_f16(xnn_operator_t op, size_t batch_size, size_t input_height,
                                              size_t input_width, size_t* workspace_size, size_t* workspace_alignment,
                                              size_t* output_height_out, size_t* output_width_out, pthreadpool_t) {
  return without_workspace(
      reshape(kF16, op, batch_size, input_height, input_width, output_height_out, output_width_out), workspace_size,
      workspace_alignment);
}

xnn_status xnn_setup_convolution2d_nhwc_f16(xnn_operator_t op, void*, const void* input, void* output) {
  return setup(kF16, op, input, output);
}
