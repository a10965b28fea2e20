#include "operators/convolution/deconvolution.h"

#include "api/convolution_parameters.h"
#include "api/life_cycle.h"

using namespace weebill;

namespace {

constexpr Kind<Deconvolution> kF32{"deconvolution2d_nhwc_f32"};
constexpr Kind<Deconvolution> kF16{"deconvolution2d_nhwc_f16"};
constexpr Kind<Deconvolution> kQs8{"deconvolution2d_nhwc_qs8"};
constexpr Kind<Deconvolution> kQs8Qc8w{"deconvolution2d_nhwc_qs8_qc8w"};
constexpr Kind<Deconvolution> kQu8{"deconvolution2d_nhwc_qu8"};
constexpr Kind<Deconvolution> kQd8F32Qc8w{"deconvolution2d_nhwc_qd8_f32_qc8w"};

}  // namespace

xnn_status xnn_create_deconvolution2d_nhwc_f32(WEEBILL_SHAPE_PARAMETERS, const float* kernel, const float* bias,
                                               float output_min, float output_max, WEEBILL_LAST_PARAMETERS) {
  return create(kF32, flags, op_out, WEEBILL_SHAPE,
                float_arguments(gemm_types::kF32, kernel, bias, output_min, output_max, flags, cache));
}

xnn_status xnn_reshape_deconvolution2d_nhwc_f32(xnn_operator_t op, size_t batch_size, size_t height, size_t width,
                                                uint32_t adjustment_height, uint32_t adjustment_width,
                                                size_t* height_out, size_t* width_out, pthreadpool_t) {
  return reshape(kF32, op, batch_size, height, width, adjustment_height, adjustment_width, height_out, width_out);
}

xnn_status xnn_setup_deconvolution2d_nhwc_f32(xnn_operator_t op, const float* input, float* output) {
  return setup(kF32, op, input, output);
}

xnn_status xnn_create_deconvolution2d_nhwc_f16(WEEBILL_SHAPE_PARAMETERS, const void* kernel, const void* bias,
                                               float output_min, float output_max, WEEBILL_LAST_PARAMETERS) {
  return create(kF16, flags, op_out, WEEBILL_SHAPE,
                float_arguments(gemm_types::kF16, kernel, bias, output_min, output_max, flags, cache));
}

xnn_status xnn_reshape_deconvolution2d_nhwc_f16(xnn_operator_t op, size_t batch_size, size_t height, size_t width,
                                                uint32_t adjustment_height, uint32_t adjustment_width,
                                                size_t* height_out, size_t* width_out, pthreadpool_t) {
  return reshape(kF16, op, batch_size, height, width, adjustment_height, adjustment_width, height_out, width_out);
}

xnn_status xnn_setup_deconvolution2d_nhwc_f16(xnn_operator_t op, const void* input, void* output) {
  return setup(kF16, op, input, output);
}

xnn_status xnn_create_deconvolution2d_nhwc_qs8(WEEBILL_SHAPE_PARAMETERS, int8_t input_zero_point, float input_scale,
                                               float kernel_scale, const int8_t* kernel, const int32_t* bias,
                                               int8_t output_zero_point, float output_scale, int8_t output_min,
                                               int8_t output_max, WEEBILL_LAST_PARAMETERS) {
  return create(kQs8, flags, op_out, WEEBILL_SHAPE,
                quantized_arguments(gemm_types::kQs8, {input_zero_point, input_scale}, 0, &kernel_scale, kernel, bias,
                                    {output_zero_point, output_scale}, output_min, output_max, flags, cache));
}

xnn_status xnn_reshape_deconvolution2d_nhwc_qs8(xnn_operator_t op, size_t batch_size, size_t height, size_t width,
                                                uint32_t adjustment_height, uint32_t adjustment_width,
                                                size_t* height_out, size_t* width_out, pthreadpool_t) {
  return reshape(kQs8, op, batch_size, height, width, adjustment_height, adjustment_width, height_out, width_out);
}

xnn_status xnn_setup_deconvolution2d_nhwc_qs8(xnn_operator_t op, const int8_t* input, int8_t* output) {
  return setup(kQs8, op, input, output);
}

xnn_status xnn_create_deconvolution2d_nhwc_qs8_qc8w(WEEBILL_SHAPE_PARAMETERS, int8_t input_zero_point,
                                                    float input_scale, const float* kernel_scale, const int8_t* kernel,
                                                    const int32_t* bias, int8_t output_zero_point, float output_scale,
                                                    int8_t output_min, int8_t output_max, WEEBILL_LAST_PARAMETERS) {
  return create(kQs8Qc8w, flags, op_out, WEEBILL_SHAPE,
                quantized_arguments(gemm_types::kQs8Qc8w, {input_zero_point, input_scale}, 0, kernel_scale, kernel,
                                    bias, {output_zero_point, output_scale}, output_min, output_max, flags, cache));
}

xnn_status xnn_reshape_deconvolution2d_nhwc_qs8_qc8w(xnn_operator_t op, size_t batch_size, size_t height, size_t width,
                                                     uint32_t adjustment_height, uint32_t adjustment_width,
                                                     size_t* height_out, size_t* width_out, pthreadpool_t) {
  return reshape(kQs8Qc8w, op, batch_size, height, width, adjustment_height, adjustment_width, height_out, width_out);
}

xnn_status xnn_setup_deconvolution2d_nhwc_qs8_qc8w(xnn_operator_t op, const int8_t* input, int8_t* output) {
  return setup(kQs8Qc8w, op, input, output);
}

xnn_status xnn_create_deconvolution2d_nhwc_qu8(WEEBILL_SHAPE_PARAMETERS, uint8_t input_zero_point, float input_scale,
                                               uint8_t kernel_zero_point, float kernel_scale, const uint8_t* kernel,
                                               const int32_t* bias, uint8_t output_zero_point, float output_scale,
                                               uint8_t output_min, uint8_t output_max, WEEBILL_LAST_PARAMETERS) {
  return create(
      kQu8, flags, op_out, WEEBILL_SHAPE,
      quantized_arguments(gemm_types::kQu8, {input_zero_point, input_scale}, kernel_zero_point, &kernel_scale, kernel,
                          bias, {output_zero_point, output_scale}, output_min, output_max, flags, cache));
}

xnn_status xnn_reshape_deconvolution2d_nhwc_qu8(xnn_operator_t op, size_t batch_size, size_t height, size_t width,
                                                uint32_t adjustment_height, uint32_t adjustment_width,
                                                size_t* height_out, size_t* width_out, pthreadpool_t) {
  return reshape(kQu8, op, batch_size, height, width, adjustment_height, adjustment_width, height_out, width_out);
}

xnn_status xnn_setup_deconvolution2d_nhwc_qu8(xnn_operator_t op, const uint8_t* input, uint8_t* output) {
  return setup(kQu8, op, input, output);
}

xnn_status xnn_create_deconvolution2d_nhwc_qd8_f32_qc8w(WEEBILL_SHAPE_PARAMETERS, const float* kernel_scale,
                                                        const int8_t* kernel, const float* bias, float output_min,
                                                        float output_max, WEEBILL_LAST_PARAMETERS) {
  return create(kQd8F32Qc8w, flags, op_out, WEEBILL_SHAPE,
                scaled_arguments(gemm_types::kQd8F32Qc8w, 0, 0, kernel_scale, kernel, bias, output_min, output_max,
                                 flags, cache));
}

xnn_status xnn_reshape_deconvolution2d_nhwc_qd8_f32_qc8w(xnn_operator_t op, size_t batch_size, size_t height,
                                                         size_t width, uint32_t adjustment_height,
                                                         uint32_t adjustment_width, size_t* height_out,
                                                         size_t* width_out, pthreadpool_t) {
  return reshape(kQd8F32Qc8w, op, batch_size, height, width, adjustment_height, adjustment_width, height_out,
                 width_out);
}

xnn_status xnn_setup_deconvolution2d_nhwc_qd8_f32_qc8w(xnn_operator_t op, const int8_t* input, float* output,
                                                       const xnn_quantization_params* quantization) {
  return setup(kQd8F32Qc8w, op, input, output, quantization);
}
