// Fully connected operators on 8-bit inputs.
#include "api/life_cycle.h"
#include "operators/gemm/fully_connected.h"

using namespace weebill;

namespace {

constexpr Kind<FullyConnected> kQs8{"fully_connected_nc_qs8"};
constexpr Kind<FullyConnected> kQs8Qc8w{"fully_connected_nc_qs8_qc8w"};
constexpr Kind<FullyConnected> kQu8{"fully_connected_nc_qu8"};
constexpr Kind<FullyConnected> kQd8F32Qc8w{"fully_connected_nc_qd8_f32_qc8w"};
constexpr Kind<FullyConnected> kQd8F16Qc8w{"fully_connected_nc_qd8_f16_qc8w"};
constexpr Kind<FullyConnected> kQd8F32Qc4w{"fully_connected_nc_qd8_f32_qc4w"};
constexpr Kind<FullyConnected> kQd8F16Qc4w{"fully_connected_nc_qd8_f16_qc4w"};
constexpr Kind<FullyConnected> kQd8F32Qb4w{"fully_connected_nc_qd8_f32_qb4w"};
constexpr Kind<FullyConnected> kQd8F16Qb4w{"fully_connected_nc_qd8_f16_qb4w"};

}  // namespace

xnn_status xnn_create_fully_connected_nc_qs8(size_t input_channels, size_t output_channels, size_t input_stride,
                                             size_t output_stride, int8_t input_zero_point, float input_scale,
                                             float kernel_scale, const int8_t* kernel, const int32_t* bias,
                                             int8_t output_zero_point, float output_scale, int8_t output_min,
                                             int8_t output_max, uint32_t flags, xnn_code_cache_t,
                                             xnn_weights_cache_t cache, xnn_operator_t* op_out) {
  return create(kQs8, flags, op_out, FullyConnectedShape{input_channels, output_channels, input_stride, output_stride},
                quantized_arguments(gemm_types::kQs8, {input_zero_point, input_scale}, 0, &kernel_scale, kernel, bias,
                                    {output_zero_point, output_scale}, output_min, output_max, flags, cache));
}

xnn_status xnn_reshape_fully_connected_nc_qs8(xnn_operator_t op, size_t batch_size, pthreadpool_t) {
  return reshape(kQs8, op, batch_size);
}

xnn_status xnn_setup_fully_connected_nc_qs8(xnn_operator_t op, const int8_t* input, int8_t* output) {
  return setup(kQs8, op, input, output);
}

xnn_status xnn_create_fully_connected_nc_qs8_qc8w(size_t input_channels, size_t output_channels, size_t input_stride,
                                                  size_t output_stride, int8_t input_zero_point, float input_scale,
                                                  const float* kernel_scale, const int8_t* kernel, const int32_t* bias,
                                                  int8_t output_zero_point, float output_scale, int8_t output_min,
                                                  int8_t output_max, uint32_t flags, xnn_code_cache_t,
                                                  xnn_weights_cache_t cache, xnn_operator_t* op_out) {
  return create(kQs8Qc8w, flags, op_out,
                FullyConnectedShape{input_channels, output_channels, input_stride, output_stride},
                quantized_arguments(gemm_types::kQs8Qc8w, {input_zero_point, input_scale}, 0, kernel_scale, kernel,
                                    bias, {output_zero_point, output_scale}, output_min, output_max, flags, cache));
}

xnn_status xnn_reshape_fully_connected_nc_qs8_qc8w(xnn_operator_t op, size_t batch_size, pthreadpool_t) {
  return reshape(kQs8Qc8w, op, batch_size);
}

xnn_status xnn_setup_fully_connected_nc_qs8_qc8w(xnn_operator_t op, const int8_t* input, int8_t* output) {
  return setup(kQs8Qc8w, op, input, output);
}

xnn_status xnn_create_fully_connected_nc_qu8(size_t input_channels, size_t output_channels, size_t input_stride,
                                             size_t output_stride, uint8_t input_zero_point, float input_scale,
                                             uint8_t kernel_zero_point, float kernel_scale, const uint8_t* kernel,
                                             const int32_t* bias, uint8_t output_zero_point, float output_scale,
                                             uint8_t output_min, uint8_t output_max, uint32_t flags, xnn_code_cache_t,
                                             xnn_weights_cache_t cache, xnn_operator_t* op_out) {
  return create(
      kQu8, flags, op_out, FullyConnectedShape{input_channels, output_channels, input_stride, output_stride},
      quantized_arguments(gemm_types::kQu8, {input_zero_point, input_scale}, kernel_zero_point, &kernel_scale, kernel,
                          bias, {output_zero_point, output_scale}, output_min, output_max, flags, cache));
}

xnn_status xnn_reshape_fully_connected_nc_qu8(xnn_operator_t op, size_t batch_size, pthreadpool_t) {
  return reshape(kQu8, op, batch_size);
}

xnn_status xnn_setup_fully_connected_nc_qu8(xnn_operator_t op, const uint8_t* input, uint8_t* output) {
  return setup(kQu8, op, input, output);
}

xnn_status xnn_create_fully_connected_nc_qd8_f32_qc8w(size_t input_channels, size_t output_channels,
                                                      size_t input_stride, size_t output_stride,
                                                      const float* kernel_scale, const int8_t* kernel,
                                                      const float* bias, float output_min, float output_max,
                                                      uint32_t flags, xnn_code_cache_t, xnn_weights_cache_t cache,
                                                      xnn_operator_t* op_out) {
  return create(kQd8F32Qc8w, flags, op_out,
                FullyConnectedShape{input_channels, output_channels, input_stride, output_stride},
                scaled_arguments(gemm_types::kQd8F32Qc8w, 0, 0, kernel_scale, kernel, bias, output_min, output_max,
                                 flags, cache));
}

xnn_status xnn_reshape_fully_connected_nc_qd8_f32_qc8w(xnn_operator_t op, size_t batch_size, pthreadpool_t) {
  return reshape(kQd8F32Qc8w, op, batch_size);
}

xnn_status xnn_setup_fully_connected_nc_qd8_f32_qc8w(xnn_operator_t op, const int8_t* input, float* output,
                                                     const xnn_quantization_params* quantization) {
  return setup(kQd8F32Qc8w, op, input, output, quantization);
}

xnn_status xnn_create_fully_connected_nc_qd8_f16_qc8w(size_t input_channels, size_t output_channels,
                                                      size_t input_stride, size_t output_stride,
                                                      const float* kernel_scale, const int8_t* kernel,
                                                      const float* bias, float output_min, float output_max,
                                                      uint32_t flags, xnn_code_cache_t, xnn_weights_cache_t cache,
                                                      xnn_operator_t* op_out) {
  return create(kQd8F16Qc8w, flags, op_out,
                FullyConnectedShape{input_channels, output_channels, input_stride, output_stride},
                scaled_arguments(gemm_types::kQd8F16Qc8w, 0, 0, kernel_scale, kernel, bias, output_min, output_max,
                                 flags, cache));
}

xnn_status xnn_reshape_fully_connected_nc_qd8_f16_qc8w(xnn_operator_t op, size_t batch_size, pthreadpool_t) {
  return reshape(kQd8F16Qc8w, op, batch_size);
}

xnn_status xnn_setup_fully_connected_nc_qd8_f16_qc8w(xnn_operator_t op, const int8_t* input, void* output,
                                                     const xnn_quantization_params* quantization) {
  return setup(kQd8F16Qc8w, op, input, output, quantization);
}

xnn_status xnn_create_fully_connected_nc_qd8_f32_qc4w(size_t input_channels, size_t output_channels,
                                                      size_t input_stride, size_t output_stride,
                                                      uint8_t kernel_zero_point, const float* kernel_scale,
                                                      const void* kernel, const float* bias, float output_min,
                                                      float output_max, uint32_t flags, xnn_code_cache_t,
                                                      xnn_weights_cache_t cache, xnn_operator_t* op_out) {
  return create(kQd8F32Qc4w, flags, op_out,
                FullyConnectedShape{input_channels, output_channels, input_stride, output_stride},
                scaled_arguments(gemm_types::kQd8F32Qc4w, 0, kernel_zero_point, kernel_scale, kernel, bias, output_min,
                                 output_max, flags, cache));
}

xnn_status xnn_reshape_fully_connected_nc_qd8_f32_qc4w(xnn_operator_t op, size_t batch_size, pthreadpool_t) {
  return reshape(kQd8F32Qc4w, op, batch_size);
}

xnn_status xnn_setup_fully_connected_nc_qd8_f32_qc4w(xnn_operator_t op, const int8_t* input, float* output,
                                                     const xnn_quantization_params* quantization) {
  return setup(kQd8F32Qc4w, op, input, output, quantization);
}

xnn_status xnn_create_fully_connected_nc_qd8_f16_qc4w(size_t input_channels, size_t output_channels,
                                                      size_t input_stride, size_t output_stride,
                                                      uint8_t kernel_zero_point, const float* kernel_scale,
                                                      const void* kernel, const float* bias, float output_min,
                                                      float output_max, uint32_t flags, xnn_code_cache_t,
                                                      xnn_weights_cache_t cache, xnn_operator_t* op_out) {
  return create(kQd8F16Qc4w, flags, op_out,
                FullyConnectedShape{input_channels, output_channels, input_stride, output_stride},
                scaled_arguments(gemm_types::kQd8F16Qc4w, 0, kernel_zero_point, kernel_scale, kernel, bias, output_min,
                                 output_max, flags, cache));
}

xnn_status xnn_reshape_fully_connected_nc_qd8_f16_qc4w(xnn_operator_t op, size_t batch_size, pthreadpool_t) {
  return reshape(kQd8F16Qc4w, op, batch_size);
}

xnn_status xnn_setup_fully_connected_nc_qd8_f16_qc4w(xnn_operator_t op, const int8_t* input, void* output,
                                                     const xnn_quantization_params* quantization) {
  return setup(kQd8F16Qc4w, op, input, output, quantization);
}

xnn_status xnn_create_fully_connected_nc_qd8_f32_qb4w(size_t input_channels, size_t output_channels,
                                                      size_t input_stride, size_t output_stride, size_t block_size,
                                                      uint8_t kernel_zero_point, const uint16_t* kernel_scale,
                                                      const void* kernel, const float* bias, float output_min,
                                                      float output_max, uint32_t flags, xnn_code_cache_t,
                                                      xnn_weights_cache_t cache, xnn_operator_t* op_out) {
  return create(kQd8F32Qb4w, flags, op_out,
                FullyConnectedShape{input_channels, output_channels, input_stride, output_stride},
                scaled_arguments(gemm_types::kQd8F32Qb4w, block_size, kernel_zero_point, kernel_scale, kernel, bias,
                                 output_min, output_max, flags, cache));
}

xnn_status xnn_reshape_fully_connected_nc_qd8_f32_qb4w(xnn_operator_t op, size_t batch_size, pthreadpool_t) {
  return reshape(kQd8F32Qb4w, op, batch_size);
}

xnn_status xnn_setup_fully_connected_nc_qd8_f32_qb4w(xnn_operator_t op, const int8_t* input, float* output,
                                                     const xnn_quantization_params* quantization) {
  return setup(kQd8F32Qb4w, op, input, output, quantization);
}

xnn_status xnn_create_fully_connected_nc_qd8_f16_qb4w(size_t input_channels, size_t output_channels,
                                                      size_t input_stride, size_t output_stride, size_t block_size,
                                                      uint8_t kernel_zero_point, const uint16_t* kernel_scale,
                                                      const void* kernel, const float* bias, float output_min,
                                                      float output_max, uint32_t flags, xnn_code_cache_t,
                                                      xnn_weights_cache_t cache, xnn_operator_t* op_out) {
  return create(kQd8F16Qb4w, flags, op_out,
                FullyConnectedShape{input_channels, output_channels, input_stride, output_stride},
                scaled_arguments(gemm_types::kQd8F16Qb4w, block_size, kernel_zero_point, kernel_scale, kernel, bias,
                                 output_min, output_max, flags, cache));
}

xnn_status xnn_reshape_fully_connected_nc_qd8_f16_qb4w(xnn_operator_t op, size_t batch_size, pthreadpool_t) {
  return reshape(kQd8F16Qb4w, op, batch_size);
}

xnn_status xnn_setup_fully_connected_nc_qd8_f16_qb4w(xnn_operator_t op, const int8_t* input, void* output,
                                                     const xnn_quantization_params* quantization) {
  return setup(kQd8F16Qb4w, op, input, output, quantization);
}
