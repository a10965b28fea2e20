// Convolution of 8-bit inputs.
#include "api/convolution_parameters.h"
#include "api/life_cycle.h"
#include "operators/convolution/convolution.h"

using namespace weebill;

namespace {

constexpr Kind<Convolution> kQs8{"convolution2d_nhwc_qs8"};
constexpr Kind<Convolution> kQs8Qc8w{"convolution2d_nhwc_qs8_qc8w"};
constexpr Kind<Convolution> kQu8{"convolution2d_nhwc_qu8"};
constexpr Kind<Convolution> kQd8F32Qc8w{"convolution2d_nhwc_qd8_f32_qc8w"};
constexpr Kind<Convolution> kQd8F16Qc8w{"convolution2d_nhwc_qd8_f16_qc8w"};

}  // namespace

xnn_status xnn_create_convolution2d_nhwc_qs8(WEEBILL_SHAPE_PARAMETERS, int8_t input_zero_point, float input_scale,
                                             float kernel_scale, const int8_t* kernel, const int32_t* bias,
                                             int8_t output_zero_point, float output_scale, int8_t output_min,
                                             int8_t output_max, WEEBILL_LAST_PARAMETERS) {
  return create(kQs8, flags, op_out, WEEBILL_SHAPE,
                quantized_arguments(gemm_types::kQs8, {input_zero_point, input_scale}, 0, &kernel_scale, kernel, bias,
                                    {output_zero_point, output_scale}, output_min, output_max, flags, cache),
                &families::kInt8Depthwise);
}

xnn_status xnn_reshape_convolution2d_nhwc_qs8(xnn_operator_t op, size_t batch_size, size_t input_height,
                                              size_t input_width, size_t* workspace_size, size_t* workspace_alignment,
                                              size_t* output_height_out, size_t* output_width_out, pthreadpool_t) {
  return without_workspace(
      reshape(kQs8, op, batch_size, input_height, input_width, output_height_out, output_width_out), workspace_size,
      workspace_alignment);
}

xnn_status xnn_setup_convolution2d_nhwc_qs8(xnn_operator_t op, void*, const int8_t* input, int8_t* output) {
  return setup(kQs8, op, input, output);
}

xnn_status xnn_create_convolution2d_nhwc_qs8_qc8w(WEEBILL_SHAPE_PARAMETERS, int8_t input_zero_point, float input_scale,
                                                  const float* kernel_scale, const int8_t* kernel, const int32_t* bias,
                                                  int8_t output_zero_point, float output_scale, int8_t output_min,
                                                  int8_t output_max, WEEBILL_LAST_PARAMETERS) {
  GemmArguments arguments =
      quantized_arguments(gemm_types::kQs8Qc8w, {input_zero_point, input_scale}, 0, kernel_scale, kernel, bias,
                          {output_zero_point, output_scale}, output_min, output_max, flags, cache);
  arguments.allows_zero_scales = false;
  return create(kQs8Qc8w, flags, op_out, WEEBILL_SHAPE, arguments, &families::kInt8Depthwise);
}

xnn_status xnn_reshape_convolution2d_nhwc_qs8_qc8w(xnn_operator_t op, size_t batch_size, size_t input_height,
                                                   size_t input_width, size_t* workspace_size,
                                                   size_t* workspace_alignment, size_t* output_height_out,
                                                   size_t* output_width_out, pthreadpool_t) {
  return without_workspace(
      reshape(kQs8Qc8w, op, batch_size, input_height, input_width, output_height_out, output_width_out), workspace_size,
      workspace_alignment);
}

xnn_status xnn_setup_convolution2d_nhwc_qs8_qc8w(xnn_operator_t op, void*, const int8_t* input, int8_t* output) {
  return setup(kQs8Qc8w, op, input, output);
}

xnn_status xnn_create_convolution2d_nhwc_qu8(WEEBILL_SHAPE_PARAMETERS, uint8_t input_zero_point, float input_scale,
                                             uint8_t kernel_zero_point, float kernel_scale, const uint8_t* kernel,
                                             const int32_t* bias, uint8_t output_zero_point, float output_scale,
                                             uint8_t output_min, uint8_t output_max, WEEBILL_LAST_PARAMETERS) {
  return create(
      kQu8, flags, op_out, WEEBILL_SHAPE,
      quantized_arguments(gemm_types::kQu8, {input_zero_point, input_scale}, kernel_zero_point, &kernel_scale, kernel,
                          bias, {output_zero_point, output_scale}, output_min, output_max, flags, cache),
      &families::kInt8Depthwise);
}

xnn_status xnn_reshape_convolution2d_nhwc_qu8(xnn_operator_t op, size_t batch_size, size_t input_height,
                                              size_t input_width, size_t* workspace_size, size_t* workspace_alignment,
                                              size_t* output_height_out, size_t* output_width_out, pthreadpool_t) {
  return without_workspace(
      reshape(kQu8, op, batch_size, input_height, input_width, output_height_out, output_width_out), workspace_size,
      workspace_alignment);
}

xnn_status xnn_setup_convolution2d_nhwc_qu8(xnn_operator_t op, void*, const uint8_t* input, uint8_t* output) {
  return setup(kQu8, op, input, output);
}

xnn_status xnn_create_convolution2d_nhwc_qd8_f32_qc8w(WEEBILL_SHAPE_PARAMETERS, const float* kernel_scale,
                                                      const int8_t* kernel, const float* bias, float output_min,
                                                      float output_max, WEEBILL_LAST_PARAMETERS) {
  return create(
      kQd8F32Qc8w, flags, op_out, WEEBILL_SHAPE,
      scaled_arguments(gemm_types::kQd8F32Qc8w, 0, 0, kernel_scale, kernel, bias, output_min, output_max, flags, cache),
      nullptr);
}

xnn_status xnn_reshape_convolution2d_nhwc_qd8_f32_qc8w(xnn_operator_t op, size_t batch_size, size_t input_height,
                                                       size_t input_width, size_t* workspace_size,
                                                       size_t* workspace_alignment, size_t* output_height_out,
                                                       size_t* output_width_out, pthreadpool_t) {
  return without_workspace(
      reshape(kQd8F32Qc8w, op, batch_size, input_height, input_width, output_height_out, output_width_out),
      workspace_size, workspace_alignment);
}

xnn_status xnn_setup_convolution2d_nhwc_qd8_f32_qc8w(xnn_operator_t op, void*, const int8_t* input, float* output,
                                                     const xnn_quantization_params* quantization) {
  return setup(kQd8F32Qc8w, op, input, output, quantization);
}

xnn_status xnn_create_convolution2d_nhwc_qd8_f16_qc8w(WEEBILL_SHAPE_PARAMETERS, const float* kernel_scale,
                                                      const int8_t* kernel, const float* bias, float output_min,
                                                      float output_max, WEEBILL_LAST_PARAMETERS) {
  return create(
      kQd8F16Qc8w, flags, op_out, WEEBILL_SHAPE,
      scaled_arguments(gemm_types::kQd8F16Qc8w, 0, 0, kernel_scale, kernel, bias, output_min, output_max, flags, cache),
      nullptr);
}

xnn_status xnn_reshape_convolution2d_nhwc_qd8_f16_qc8w(xnn_operator_t op, size_t batch_size, size_t input_height,
                                                       size_t input_width, size_t* workspace_size,
                                                       size_t* workspace_alignment, size_t* output_height_out,
                                                       size_t* output_width_out, pthreadpool_t) {
  return without_workspace(
      reshape(kQd8F16Qc8w, op, batch_size, input_height, input_width, output_height_out, output_width_out),
      workspace_size, workspace_alignment);
}

xnn_status xnn_setup_convolution2d_nhwc_qd8_f16_qc8w(xnn_operator_t op, void*, const int8_t* input, void* output,
                                                     const xnn_quantization_params* quantization) {
  return setup(kQd8F16Qc8w, op, input, output, quantization);
}
