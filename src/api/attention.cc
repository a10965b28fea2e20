#include "operators/attention/attention.h"

#include "api/life_cycle.h"

using namespace weebill;

namespace {

constexpr Kind<Attention> kF32{"scaled_dot_product_attention_nhtc_f32"};
constexpr Kind<Attention> kF16{"scaled_dot_product_attention_nhtc_f16"};

}  // namespace

xnn_status xnn_create_scaled_dot_product_attention_nhtc_f32(xnn_attention_logits_cap_type cap_type,
                                                            const void* cap_params, uint32_t flags,
                                                            xnn_operator_t* op_out) {
  return create(kF32, flags, op_out, Element::kFloat, cap_type, cap_params);
}

xnn_status xnn_reshape_scaled_dot_product_attention_nhtc_f32(xnn_operator_t op, size_t batch_size, size_t query_heads,
                                                             size_t query_tokens, size_t key_value_heads,
                                                             size_t key_value_tokens, size_t query_key_channels,
                                                             size_t value_channels, size_t* workspace_size,
                                                             size_t* workspace_alignment, pthreadpool_t) {
  const AttentionShape shape{batch_size,       query_heads,        query_tokens,  key_value_heads,
                             key_value_tokens, query_key_channels, value_channels};
  return without_workspace(reshape(kF32, op, shape), workspace_size, workspace_alignment);
}

xnn_status xnn_setup_scaled_dot_product_attention_nhtc_f32(xnn_operator_t op, void*, const float* query,
                                                           const float* key, const float* value, const float* scale,
                                                           const float* mask, float* output) {
  return setup(kF32, op, query, key, value, scale, mask, output);
}

xnn_status xnn_create_scaled_dot_product_attention_nhtc_f16(xnn_attention_logits_cap_type cap_type,
                                                            const void* cap_params, uint32_t flags,
                                                            xnn_operator_t* op_out) {
  return create(kF16, flags, op_out, Element::kHalf, cap_type, cap_params);
}

xnn_status xnn_reshape_scaled_dot_product_attention_nhtc_f16(xnn_operator_t op, size_t batch_size, size_t query_heads,
                                                             size_t query_tokens, size_t key_value_heads,
                                                             size_t key_value_tokens, size_t query_key_channels,
                                                             size_t value_channels, size_t* workspace_size,
                                                             size_t* workspace_alignment, pthreadpool_t) {
  const AttentionShape shape{batch_size,       query_heads,        query_tokens,  key_value_heads,
                             key_value_tokens, query_key_channels, value_channels};
  return without_workspace(reshape(kF16, op, shape), workspace_size, workspace_alignment);
}

xnn_status xnn_setup_scaled_dot_product_attention_nhtc_f16(xnn_operator_t op, void*, const void* query, const void* key,
                                                           const void* value, const void* scale, const void* mask,
                                                           void* output) {
  return setup(kF16, op, query, key, value, scale, mask, output);
}
