#include "operators/elementwise/dynamic_quantization.h"

#include "api/life_cycle.h"

using namespace weebill;

namespace {

constexpr Kind<DynamicQuantization> kF16{{"convert_nc_f16_qd8"}};
constexpr Kind<DynamicQuantization> kF32{{"convert_nc_f32_qd8"}};

}  // namespace

xnn_status xnn_create_convert_nc_f16_qd8(uint32_t flags, xnn_operator_t* convert_op_out) {
  return create(kF16, flags, convert_op_out, xnn_datatype_fp16);
}

xnn_status xnn_reshape_convert_nc_f16_qd8(xnn_operator_t convert_op, size_t batch_size, size_t channels,
                                          size_t input_stride, size_t output_stride, pthreadpool_t /*threadpool*/) {
  return reshape(kF16, convert_op, batch_size, channels, input_stride, output_stride);
}

xnn_status xnn_setup_convert_nc_f16_qd8(xnn_operator_t convert_op, const void* input, int8_t* output,
                                        xnn_quantization_params* quantization_params) {
  return setup(kF16, convert_op, input, output, quantization_params);
}

xnn_status xnn_create_convert_nc_f32_qd8(uint32_t flags, xnn_operator_t* convert_op_out) {
  return create(kF32, flags, convert_op_out, xnn_datatype_fp32);
}

xnn_status xnn_reshape_convert_nc_f32_qd8(xnn_operator_t convert_op, size_t batch_size, size_t channels,
                                          size_t input_stride, size_t output_stride, pthreadpool_t /*threadpool*/) {
  return reshape(kF32, convert_op, batch_size, channels, input_stride, output_stride);
}

xnn_status xnn_setup_convert_nc_f32_qd8(xnn_operator_t convert_op, const float* input, int8_t* output,
                                        xnn_quantization_params* quantization_params) {
  return setup(kF32, convert_op, input, output, quantization_params);
}
