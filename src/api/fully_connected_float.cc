// Fully connected operators on floating-point inputs.
#include "api/life_cycle.h"
#include "operators/gemm/fully_connected.h"

using namespace weebill;

namespace {

constexpr Kind<FullyConnected> kF32{"fully_connected_nc_f32"};
constexpr Kind<FullyConnected> kF16{"fully_connected_nc_f16"};
constexpr Kind<FullyConnected> kF32F16{"fully_connected_nc_f32_f16"};
constexpr Kind<FullyConnected> kF32Qc8w{"fully_connected_nc_f32_qc8w"};
constexpr Kind<FullyConnected> kF32Qc4w{"fully_connected_nc_f32_qc4w"};

}  // namespace

xnn_status xnn_create_fully_connected_nc_f32(size_t input_channels, size_t output_channels, size_t input_stride,
                                             size_t output_stride, const float* kernel, const float* bias,
                                             float output_min, float output_max, uint32_t flags, xnn_code_cache_t,
                                             xnn_weights_cache_t cache, xnn_operator_t* op_out) {
  return create(kF32, flags, op_out, FullyConnectedShape{input_channels, output_channels, input_stride, output_stride},
                float_arguments(gemm_types::kF32, kernel, bias, output_min, output_max, flags, cache));
}

xnn_status xnn_reshape_fully_connected_nc_f32(xnn_operator_t op, size_t batch_size, pthreadpool_t) {
  return reshape(kF32, op, batch_size);
}

xnn_status xnn_setup_fully_connected_nc_f32(xnn_operator_t op, const float* input, float* output) {
  return setup(kF32, op, input, output);
}

xnn_status xnn_create_fully_connected_nc_f16(size_t input_channels, size_t output_channels, size_t input_stride,
                                             size_t output_stride, const void* kernel, const void* bias,
                                             float output_min, float output_max, uint32_t flags, xnn_code_cache_t,
                                             xnn_weights_cache_t cache, xnn_operator_t* op_out) {
  return create(kF16, flags, op_out, FullyConnectedShape{input_channels, output_channels, input_stride, output_stride},
                float_arguments(gemm_types::kF16, kernel, bias, output_min, output_max, flags, cache));
}

xnn_status xnn_reshape_fully_connected_nc_f16(xnn_operator_t op, size_t batch_size, pthreadpool_t) {
  return reshape(kF16, op, batch_size);
}

xnn_status xnn_setup_fully_connected_nc_f16(xnn_operator_t op, const void* input, void* output) {
  return setup(kF16, op, input, output);
}

xnn_status xnn_create_fully_connected_nc_f32_f16(size_t input_channels, size_t output_channels, size_t input_stride,
                                                 size_t output_stride, const void* kernel, const void* bias,
                                                 float output_min, float output_max, uint32_t flags, xnn_code_cache_t,
                                                 xnn_weights_cache_t cache, xnn_operator_t* op_out) {
  return create(kF32F16, flags, op_out,
                FullyConnectedShape{input_channels, output_channels, input_stride, output_stride},
                float_arguments(gemm_types::kF32F16, kernel, bias, output_min, output_max, flags, cache));
}

xnn_status xnn_reshape_fully_connected_nc_f32_f16(xnn_operator_t op, size_t batch_size, pthreadpool_t) {
  return reshape(kF32F16, op, batch_size);
}

xnn_status xnn_setup_fully_connected_nc_f32_f16(xnn_operator_t op, const float* input, float* output) {
  return setup(kF32F16, op, input, output);
}

xnn_status xnn_create_fully_connected_nc_f32_qc8w(size_t input_channels, size_t output_channels, size_t input_stride,
                                                  size_t output_stride, const float* kernel_scale, const int8_t* kernel,
                                                  const float* bias, float output_min, float output_max, uint32_t flags,
                                                  xnn_code_cache_t, xnn_weights_cache_t cache, xnn_operator_t* op_out) {
  return create(
      kF32Qc8w, flags, op_out, FullyConnectedShape{input_channels, output_channels, input_stride, output_stride},
      scaled_arguments(gemm_types::kF32Qc8w, 0, 0, kernel_scale, kernel, bias, output_min, output_max, flags, cache));
}

xnn_status xnn_reshape_fully_connected_nc_f32_qc8w(xnn_operator_t op, size_t batch_size, pthreadpool_t) {
  return reshape(kF32Qc8w, op, batch_size);
}

xnn_status xnn_setup_fully_connected_nc_f32_qc8w(xnn_operator_t op, const float* input, float* output) {
  return setup(kF32Qc8w, op, input, output);
}

xnn_status xnn_create_fully_connected_nc_f32_qc4w(size_t input_channels, size_t output_channels, size_t input_stride,
                                                  size_t output_stride, uint8_t kernel_zero_point,
                                                  const float* kernel_scale, const uint8_t* kernel, const float* bias,
                                                  float output_min, float output_max, uint32_t flags, xnn_code_cache_t,
                                                  xnn_weights_cache_t cache, xnn_operator_t* op_out) {
  return create(kF32Qc4w, flags, op_out,
                FullyConnectedShape{input_channels, output_channels, input_stride, output_stride},
                scaled_arguments(gemm_types::kF32Qc4w, 0, kernel_zero_point, kernel_scale, kernel, bias, output_min,
                                 output_max, flags, cache));
}

xnn_status xnn_reshape_fully_connected_nc_f32_qc4w(xnn_operator_t op, size_t batch_size, pthreadpool_t) {
  return reshape(kF32Qc4w, op, batch_size);
}

xnn_status xnn_setup_fully_connected_nc_f32_qc4w(xnn_operator_t op, const float* input, float* output) {
  return setup(kF32Qc4w, op, input, output);
}
