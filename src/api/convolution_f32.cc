// FP32 convolution. It has an object file of its own, so that an app links no kernels of other types with it.
#include "api/convolution_parameters.h"
#include "api/life_cycle.h"
#include "operators/convolution/convolution.h"

using namespace weebill;

namespace {

constexpr Kind<Convolution> kF32{"convolution2d_nhwc_f32"};

}  // namespace

xnn_status xnn_create_convolution2d_nhwc_f32(WEEBILL_SHAPE_PARAMETERS, const float* kernel, const float* bias,
                                             float output_min, float output_max, WEEBILL_LAST_PARAMETERS) {
  return create(kF32, flags, op_out, WEEBILL_SHAPE,
                float_arguments(gemm_types::kF32, kernel, bias, output_min, output_max, flags, cache),
                &families::kF32Depthwise);
}

xnn_status xnn_create_fused_convolution2d_nhwc_f32(WEEBILL_SHAPE_PARAMETERS, const float* kernel, const float* bias,
                                                   size_t num_post_operations, xnn_post_operation*, uint32_t flags,
                                                   xnn_code_cache_t code_cache, xnn_weights_cache_t cache,
                                                   xnn_operator_t* op_out) {
  WEEBILL_TRY(in_context(kF32, require_initialized()));
  if (num_post_operations != 0) {
    return in_context(
        kF32, fail(xnn_status_unsupported_parameter, "num_post_operations is %zu, and must be 0", num_post_operations));
  }
  return xnn_create_convolution2d_nhwc_f32(pad_top, pad_right, pad_bottom, pad_left, kernel_height, kernel_width,
                                           stride_height, stride_width, dilation_height, dilation_width, groups,
                                           group_input_channels, group_output_channels, input_stride, output_stride,
                                           kernel, bias, -INFINITY, INFINITY, flags, code_cache, cache, op_out);
}

xnn_status xnn_reshape_convolution2d_nhwc_f32(xnn_operator_t op, size_t batch_size, size_t input_height,
                                              size_t input_width, size_t* workspace_size, size_t* workspace_alignment,
                                              size_t* output_height_out, size_t* output_width_out, pthreadpool_t) {
  return without_workspace(
      reshape(kF32, op, batch_size, input_height, input_width, output_height_out, output_width_out), workspace_size,
      workspace_alignment);
}

xnn_status xnn_setup_convolution2d_nhwc_f32(xnn_operator_t op, void*, const float* input, float* output) {
  return setup(kF32, op, input, output);
}
