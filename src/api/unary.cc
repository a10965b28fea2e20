#include "operators/elementwise/unary.h"

#include "api/life_cycle.h"

using namespace weebill;

namespace {

constexpr Kind<Unary> kKind{{"unary_elementwise_nc"}};

}  // namespace

xnn_status xnn_create_unary_elementwise_nc(xnn_unary_operator op_type, xnn_datatype input_datatype,
                                           xnn_datatype output_datatype, const xnn_unary_params* params,
                                           const xnn_quantization_params* input_quantization,
                                           const xnn_quantization_params* output_quantization, uint32_t flags,
                                           xnn_operator_t* op_out) {
  return create(kKind, flags, op_out, op_type, input_datatype, output_datatype, params, input_quantization,
                output_quantization);
}

xnn_status xnn_reshape_unary_elementwise_nc(xnn_operator_t op, size_t batch_size, size_t channels, size_t input_stride,
                                            size_t output_stride, pthreadpool_t /*threadpool*/) {
  return reshape(kKind, op, batch_size, channels, input_stride, output_stride);
}

xnn_status xnn_setup_unary_elementwise_nc(xnn_operator_t op, const void* input, void* output) {
  return setup(kKind, op, input, output);
}

xnn_status xnn_run_unary_elementwise_nc(xnn_unary_operator op_type, xnn_datatype input_datatype,
                                        xnn_datatype output_datatype, const xnn_unary_params* params,
                                        const xnn_quantization_params* input_quantization,
                                        const xnn_quantization_params* output_quantization, uint32_t flags,
                                        size_t batch_size, size_t channels, size_t input_stride, size_t output_stride,
                                        pthreadpool_t threadpool, const void* input, void* output) {
  const auto plan = [&](Unary& op) {
    WEEBILL_TRY(op.create(op_type, input_datatype, output_datatype, params, input_quantization, output_quantization));
    return op.reshape(batch_size, channels, input_stride, output_stride);
  };
  return run_once(kKind, flags, threadpool, plan, [&](Unary& op) { return op.setup(input, output); });
}

xnn_status xnn_run_convert_nc_f32_f16(size_t channels, size_t input_stride, size_t output_stride, size_t batch_size,
                                      const float* input, void* output, uint32_t flags, pthreadpool_t threadpool) {
  return xnn_run_unary_elementwise_nc(xnn_unary_convert, xnn_datatype_fp32, xnn_datatype_fp16, nullptr, nullptr,
                                      nullptr, flags, batch_size, channels, input_stride, output_stride, threadpool,
                                      input, output);
}
