// Batch matrix multiply and dynamic fully connected.
#include "operators/gemm/matrix_multiply.h"

#include "api/life_cycle.h"

using namespace weebill;

namespace {

constexpr Kind<MatrixMultiply> kBatchF32{"batch_matrix_multiply_nc_f32"};
constexpr Kind<MatrixMultiply> kBatchF16{"batch_matrix_multiply_nc_f16"};
constexpr Kind<MatrixMultiply> kBatchQd8{"batch_matrix_multiply_nc_qd8_f32_qc8w"};
constexpr Kind<MatrixMultiply> kDynamicF32{"dynamic_fully_connected_nc_f32"};
constexpr Kind<MatrixMultiply> kDynamicF16{"dynamic_fully_connected_nc_f16"};

using enum MatrixMultiply::Order;

MatrixMultiply::Order order_of_b(uint32_t flags) {
  return (flags & XNN_FLAG_TRANSPOSE_B) != 0 ? kColumnsThenDepth : kDepthThenColumns;
}

MatrixMultiply::Order order_of_kernel(uint32_t flags) { return order_of_b(~flags); }

}  // namespace

xnn_status xnn_create_batch_matrix_multiply_nc_f32(uint32_t flags, xnn_operator_t* op_out) {
  return create(kBatchF32, flags, op_out, GemmArguments{&gemm_types::kF32}, order_of_b(flags));
}

xnn_status xnn_create_batch_matrix_multiply_nc_f32_const_weights(size_t batch_size_b, size_t k, size_t n,
                                                                 const float* data_b, uint32_t flags,
                                                                 xnn_operator_t* op_out) {
  return create(kBatchF32, flags, op_out, GemmArguments{.type = &gemm_types::kF32, .kernel = data_b}, order_of_b(flags),
                batch_size_b, k, n);
}

xnn_status xnn_reshape_batch_matrix_multiply_nc_f32(xnn_operator_t op, size_t num_batch_dims, const size_t* dims_a,
                                                    const size_t* dims_b, size_t m, size_t k, size_t n,
                                                    size_t* workspace_size, size_t* workspace_alignment,
                                                    pthreadpool_t) {
  return without_workspace(reshape(kBatchF32, op, num_batch_dims, dims_a, dims_b, m, k, n), workspace_size,
                           workspace_alignment);
}

xnn_status xnn_setup_batch_matrix_multiply_nc_f32(xnn_operator_t op, void*, const float* input_a, const float* input_b,
                                                  float* output) {
  return setup(kBatchF32, op, input_a, input_b, nullptr, output);
}

xnn_status xnn_create_batch_matrix_multiply_nc_f16(uint32_t flags, xnn_operator_t* op_out) {
  return create(kBatchF16, flags, op_out, GemmArguments{&gemm_types::kF16}, order_of_b(flags));
}

xnn_status xnn_reshape_batch_matrix_multiply_nc_f16(xnn_operator_t op, size_t num_batch_dims, const size_t* dims_a,
                                                    const size_t* dims_b, size_t m, size_t k, size_t n,
                                                    size_t* workspace_size, size_t* workspace_alignment,
                                                    pthreadpool_t) {
  return without_workspace(reshape(kBatchF16, op, num_batch_dims, dims_a, dims_b, m, k, n), workspace_size,
                           workspace_alignment);
}

xnn_status xnn_setup_batch_matrix_multiply_nc_f16(xnn_operator_t op, void*, const void* input_a, const void* input_b,
                                                  void* output) {
  return setup(kBatchF16, op, input_a, input_b, nullptr, output);
}

xnn_status xnn_create_batch_matrix_multiply_nc_qd8_f32_qc8w(size_t batch_size_b, size_t k, size_t n,
                                                            const int8_t* data_b, const float* scale_b, uint32_t flags,
                                                            xnn_operator_t* op_out) {
  return create(kBatchQd8, flags, op_out,
                GemmArguments{.type = &gemm_types::kQd8F32Qc8w, .kernel_scale = scale_b, .kernel = data_b},
                order_of_b(flags), batch_size_b, k, n);
}

xnn_status xnn_reshape_batch_matrix_multiply_nc_qd8_f32_qc8w(xnn_operator_t op, size_t num_batch_dims,
                                                             const size_t* dims_a, const size_t* dims_b, size_t m,
                                                             size_t k, size_t n, pthreadpool_t) {
  return reshape(kBatchQd8, op, num_batch_dims, dims_a, dims_b, m, k, n);
}

xnn_status xnn_setup_batch_matrix_multiply_nc_qd8_f32_qc8w(xnn_operator_t op, const int8_t* input_a,
                                                           const xnn_quantization_params* quantization, float* output) {
  return setup(kBatchQd8, op, input_a, nullptr, nullptr, output, quantization);
}

xnn_status xnn_create_dynamic_fully_connected_nc_f32(float output_min, float output_max, uint32_t flags,
                                                     xnn_operator_t* op_out) {
  return create(kDynamicF32, flags, op_out,
                GemmArguments{.type = &gemm_types::kF32, .output_min = output_min, .output_max = output_max},
                order_of_kernel(flags));
}

xnn_status xnn_reshape_dynamic_fully_connected_nc_f32(xnn_operator_t op, size_t batch_size, size_t input_channels,
                                                      size_t output_channels, size_t input_stride, size_t output_stride,
                                                      size_t* workspace_size, size_t* workspace_alignment,
                                                      pthreadpool_t) {
  const FullyConnectedShape shape{input_channels, output_channels, input_stride, output_stride};
  return without_workspace(reshape(kDynamicF32, op, batch_size, shape), workspace_size, workspace_alignment);
}

xnn_status xnn_setup_dynamic_fully_connected_nc_f32(xnn_operator_t op, void*, const float* input, const float* kernel,
                                                    const float* bias, float* output) {
  return setup(kDynamicF32, op, input, kernel, bias, output);
}

xnn_status xnn_create_dynamic_fully_connected_nc_f16(float output_min, float output_max, uint32_t flags,
                                                     xnn_operator_t* op_out) {
  return create(kDynamicF16, flags, op_out,
                GemmArguments{.type = &gemm_types::kF16, .output_min = output_min, .output_max = output_max},
                order_of_kernel(flags));
}

xnn_status xnn_reshape_dynamic_fully_connected_nc_f16(xnn_operator_t op, size_t batch_size, size_t input_channels,
                                                      size_t output_channels, size_t input_stride, size_t output_stride,
                                                      size_t* workspace_size, size_t* workspace_alignment,
                                                      pthreadpool_t) {
  const FullyConnectedShape shape{input_channels, output_channels, input_stride, output_stride};
  return without_workspace(reshape(kDynamicF16, op, batch_size, shape), workspace_size, workspace_alignment);
}

xnn_status xnn_setup_dynamic_fully_connected_nc_f16(xnn_operator_t op, void*, const void* input, const void* kernel,
                                                    const void* bias, void* output) {
  return setup(kDynamicF16, op, input, kernel, bias, output);
}
