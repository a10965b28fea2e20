#include "operators/move/pad.h"

#include "api/life_cycle.h"

using namespace weebill;

namespace {

constexpr Kind<ConstantPad> kPadX8{{"constant_pad_nd_x8"}};
constexpr Kind<ConstantPad> kPadX16{{"constant_pad_nd_x16"}};
constexpr Kind<ConstantPad> kPadX32{{"constant_pad_nd_x32"}};

Status pad_once(const Kind<ConstantPad>& kind, size_t element_bytes, const void* padding_value, uint32_t flags,
                pthreadpool_t pool, const void* input, void* output, size_t num_dims, const size_t* input_shape,
                const size_t* pre_padding, const size_t* post_padding) {
  const auto plan = [&](ConstantPad& op) {
    WEEBILL_TRY(op.create(element_bytes, padding_value));
    return op.reshape(num_dims, input_shape, pre_padding, post_padding);
  };
  return run_once(kind, flags, pool, plan, [&](ConstantPad& op) { return op.setup(input, output); });
}

}  // namespace

xnn_status xnn_create_constant_pad_nd_x8(const void* padding_value, uint32_t flags, xnn_operator_t* op_out) {
  return create(kPadX8, flags, op_out, sizeof(uint8_t), padding_value);
}

xnn_status xnn_reshape_constant_pad_nd_x8(xnn_operator_t op, size_t num_dims, const size_t* input_shape,
                                          const size_t* pre_padding, const size_t* post_padding,
                                          pthreadpool_t /*threadpool*/) {
  return reshape(kPadX8, op, num_dims, input_shape, pre_padding, post_padding);
}

xnn_status xnn_setup_constant_pad_nd_x8(xnn_operator_t op, const void* input, void* output) {
  return setup(kPadX8, op, input, output);
}

xnn_status xnn_run_constant_pad_nd_x8(uint32_t flags, size_t num_dims, const size_t* input_shape,
                                      const size_t* pre_padding, const size_t* post_padding, const void* input,
                                      void* output, const void* padding_value, pthreadpool_t threadpool) {
  return pad_once(kPadX8, sizeof(uint8_t), padding_value, flags, threadpool, input, output, num_dims, input_shape,
                  pre_padding, post_padding);
}

xnn_status xnn_create_constant_pad_nd_x16(const void* padding_value, uint32_t flags, xnn_operator_t* op_out) {
  return create(kPadX16, flags, op_out, sizeof(uint16_t), padding_value);
}

xnn_status xnn_reshape_constant_pad_nd_x16(xnn_operator_t op, size_t num_dims, const size_t* input_shape,
                                           const size_t* pre_padding, const size_t* post_padding,
                                           pthreadpool_t /*threadpool*/) {
  return reshape(kPadX16, op, num_dims, input_shape, pre_padding, post_padding);
}

xnn_status xnn_setup_constant_pad_nd_x16(xnn_operator_t op, const void* input, void* output) {
  return setup(kPadX16, op, input, output);
}

xnn_status xnn_run_constant_pad_nd_x16(uint32_t flags, size_t num_dims, const size_t* input_shape,
                                       const size_t* pre_padding, const size_t* post_padding, const void* input,
                                       void* output, const void* padding_value, pthreadpool_t threadpool) {
  return pad_once(kPadX16, sizeof(uint16_t), padding_value, flags, threadpool, input, output, num_dims, input_shape,
                  pre_padding, post_padding);
}

xnn_status xnn_create_constant_pad_nd_x32(const void* padding_value, uint32_t flags, xnn_operator_t* op_out) {
  return create(kPadX32, flags, op_out, sizeof(uint32_t), padding_value);
}

xnn_status xnn_reshape_constant_pad_nd_x32(xnn_operator_t op, size_t num_dims, const size_t* input_shape,
                                           const size_t* pre_padding, const size_t* post_padding,
                                           pthreadpool_t /*threadpool*/) {
  return reshape(kPadX32, op, num_dims, input_shape, pre_padding, post_padding);
}

xnn_status xnn_setup_constant_pad_nd_x32(xnn_operator_t op, const void* input, void* output) {
  return setup(kPadX32, op, input, output);
}

xnn_status xnn_run_constant_pad_nd_x32(uint32_t flags, size_t num_dims, const size_t* input_shape,
                                       const size_t* pre_padding, const size_t* post_padding, const void* input,
                                       void* output, const void* padding_value, pthreadpool_t threadpool) {
  return pad_once(kPadX32, sizeof(uint32_t), padding_value, flags, threadpool, input, output, num_dims, input_shape,
                  pre_padding, post_padding);
}
