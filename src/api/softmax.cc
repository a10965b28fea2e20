#include "operators/reduction/softmax.h"

#include "api/life_cycle.h"

using namespace weebill;

namespace {

constexpr Kind<Softmax> kF16{{"softmax_nc_f16"}};
constexpr Kind<Softmax> kF32{{"softmax_nc_f32"}};
constexpr Kind<Softmax> kQU8{{"softmax_nc_qu8"}};

}  // namespace

xnn_status xnn_create_softmax_nc_f16(uint32_t flags, xnn_operator_t* softmax_op_out) {
  return create(kF16, flags, softmax_op_out, xnn_datatype_fp16);
}

xnn_status xnn_reshape_softmax_nc_f16(xnn_operator_t softmax_op, size_t channels, size_t input_stride,
                                      size_t output_stride, size_t batch_size, pthreadpool_t /*threadpool*/) {
  return reshape(kF16, softmax_op, channels, input_stride, output_stride, batch_size);
}

xnn_status xnn_setup_softmax_nc_f16(xnn_operator_t softmax_op, const void* input, void* output) {
  return setup(kF16, softmax_op, input, output);
}

xnn_status xnn_create_softmax_nc_f32(uint32_t flags, xnn_operator_t* softmax_op_out) {
  return create(kF32, flags, softmax_op_out, xnn_datatype_fp32);
}

xnn_status xnn_reshape_softmax_nc_f32(xnn_operator_t softmax_op, size_t channels, size_t input_stride,
                                      size_t output_stride, size_t batch_size, pthreadpool_t /*threadpool*/) {
  return reshape(kF32, softmax_op, channels, input_stride, output_stride, batch_size);
}

xnn_status xnn_setup_softmax_nc_f32(xnn_operator_t softmax_op, const float* input, float* output) {
  return setup(kF32, softmax_op, input, output);
}

xnn_status xnn_create_softmax_nc_qu8(float input_scale, uint8_t output_zero_point, float output_scale, uint32_t flags,
                                     xnn_operator_t* softmax_op_out) {
  return create(kQU8, flags, softmax_op_out, input_scale, output_zero_point, output_scale);
}

xnn_status xnn_reshape_softmax_nc_qu8(xnn_operator_t softmax_op, size_t channels, size_t input_stride,
                                      size_t output_stride, size_t batch_size, pthreadpool_t /*threadpool*/) {
  return reshape(kQU8, softmax_op, channels, input_stride, output_stride, batch_size);
}

xnn_status xnn_setup_softmax_nc_qu8(xnn_operator_t softmax_op, const uint8_t* input, uint8_t* output) {
  return setup(kQU8, softmax_op, input, output);
}
