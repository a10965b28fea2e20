#include "operators/attention/rope.h"

#include "api/life_cycle.h"
#include "common/half.h"

using namespace weebill;

namespace {

constexpr Kind<Rope> kRopeF32{{"rope_nthc_f32"}};
constexpr Kind<Rope> kRopeF16{{"rope_nthc_f16"}};

}  // namespace

xnn_status xnn_create_rope_nthc_f32(uint32_t flags, xnn_operator_t* op_out) {
  return create(kRopeF32, flags, op_out, &RopeKernels::f32, sizeof(float));
}

xnn_status xnn_reshape_rope_nthc_f32(xnn_operator_t op, size_t batch_size, size_t tokens, size_t heads, size_t channels,
                                     pthreadpool_t /*threadpool*/) {
  return reshape(kRopeF32, op, batch_size, tokens, heads, channels);
}

xnn_status xnn_setup_rope_nthc_f32(xnn_operator_t op, const float* input, const float* weights, float* output) {
  return setup(kRopeF32, op, input, weights, output);
}

xnn_status xnn_create_rope_nthc_f16(uint32_t flags, xnn_operator_t* op_out) {
  return create(kRopeF16, flags, op_out, &RopeKernels::f16, sizeof(Half));
}

xnn_status xnn_reshape_rope_nthc_f16(xnn_operator_t op, size_t batch_size, size_t tokens, size_t heads, size_t channels,
                                     pthreadpool_t /*threadpool*/) {
  return reshape(kRopeF16, op, batch_size, tokens, heads, channels);
}

xnn_status xnn_setup_rope_nthc_f16(xnn_operator_t op, const void* input, const void* weights, void* output) {
  return setup(kRopeF16, op, input, weights, output);
}
