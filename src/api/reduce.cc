#include "operators/reduction/reduce.h"

#include "api/life_cycle.h"

using namespace weebill;

namespace {

constexpr Kind<Reduce> kKind{{"reduce_nd"}};

}  // namespace

xnn_status xnn_create_reduce_nd(xnn_reduce_operator reduce_operator_type, xnn_datatype datatype,
                                const xnn_quantization_params* input_quantization,
                                const xnn_quantization_params* output_quantization, uint32_t flags,
                                xnn_operator_t* reduce_op_out) {
  return create(kKind, flags, reduce_op_out, reduce_operator_type, datatype, input_quantization, output_quantization);
}

xnn_status xnn_reshape_reduce_nd(xnn_operator_t reduce_op, size_t num_reduction_axes, const int64_t* reduction_axes,
                                 size_t num_input_dims, const size_t* input_shape, size_t* workspace_size,
                                 size_t* workspace_alignment, pthreadpool_t /*threadpool*/) {
  return without_workspace(reshape(kKind, reduce_op, num_reduction_axes, reduction_axes, num_input_dims, input_shape),
                           workspace_size, workspace_alignment);
}

xnn_status xnn_setup_reduce_nd(xnn_operator_t reduce_op, void* /*workspace*/, const void* input, void* output) {
  return setup(kKind, reduce_op, input, output);
}
