#include "operators/elementwise/binary.h"

#include "api/life_cycle.h"

using namespace weebill;

namespace {

constexpr Kind<Binary> kKind{{"binary_elementwise_nd"}};

}  // namespace

xnn_status xnn_create_binary_elementwise_nd(xnn_binary_operator type, xnn_datatype datatype,
                                            const xnn_quantization_params* input1_quantization,
                                            const xnn_quantization_params* input2_quantization,
                                            const xnn_quantization_params* output_quantization, uint32_t flags,
                                            xnn_operator_t* binary_op_out) {
  return create(kKind, flags, binary_op_out, type, datatype, input1_quantization, input2_quantization,
                output_quantization);
}

xnn_status xnn_reshape_binary_elementwise_nd(xnn_operator_t binary_op, size_t num_input1_dims,
                                             const size_t* input1_shape, size_t num_input2_dims,
                                             const size_t* input2_shape, pthreadpool_t /*threadpool*/) {
  return reshape(kKind, binary_op, num_input1_dims, input1_shape, num_input2_dims, input2_shape);
}

xnn_status xnn_setup_binary_elementwise_nd(xnn_operator_t binary_op, const void* input1, const void* input2,
                                           void* output) {
  return setup(kKind, binary_op, input1, input2, output);
}

xnn_status xnn_run_binary_elementwise_nd(xnn_binary_operator type, xnn_datatype datatype,
                                         const xnn_quantization_params* input1_quantization,
                                         const xnn_quantization_params* input2_quantization,
                                         const xnn_quantization_params* output_quantization, uint32_t flags,
                                         size_t num_input1_dims, const size_t* input1_shape, size_t num_input2_dims,
                                         const size_t* input2_shape, const void* input1, const void* input2,
                                         void* output, pthreadpool_t threadpool) {
  const auto plan = [&](Binary& op) {
    WEEBILL_TRY(op.create(type, datatype, input1_quantization, input2_quantization, output_quantization));
    return op.reshape(num_input1_dims, input1_shape, num_input2_dims, input2_shape);
  };
  return run_once(kKind, flags, threadpool, plan, [&](Binary& op) { return op.setup(input1, input2, output); });
}
