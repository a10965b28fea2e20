// Batch matrix multiply, dynamic fully connected and attention.
#include "bench/operators/cases.h"
#include "bench/operators/gemm_operands.h"

namespace weebill::bench {
namespace {

template <class T>
constexpr bool kIsHalf = std::is_same_v<T, Half>;

/// The function for T, float or Half.
#define XNN_FLOAT_CALL(T, w, function, ...)             \
  if constexpr (kIsHalf<T>) {                           \
    XNN_CALL((w).library, function##_f16, __VA_ARGS__); \
  } else {                                              \
    XNN_CALL((w).library, function##_f32, __VA_ARGS__); \
  }

template <class T>
void batch_multiply(Workload& w, size_t batch, size_t m, size_t k, size_t n, uint32_t flags) {
  XNN_FLOAT_CALL(T, w, xnn_create_batch_matrix_multiply_nc, flags, &w.op)
  XNN_FLOAT_CALL(T, w, xnn_reshape_batch_matrix_multiply_nc, w.op, 1, &batch, &batch, m, k, n, &w.workspace_size,
                 &w.workspace_alignment, w.pool)
  const T* a = w.input<T>(batch * m * k);
  const T* b = GemmOperands{w, batch * n, k}.weights<T>();
  T* output = w.output<T>(batch * m * n);
  XNN_FLOAT_CALL(T, w, xnn_setup_batch_matrix_multiply_nc, w.op, w.workspace(), a, b, output)
  w.flops = 2.0 * static_cast<double>(batch * m * k * n);
}

void quantized_batch_multiply(Workload& w, size_t batch, size_t m, size_t k, size_t n) {
  const GemmOperands b{w, batch * n, k};
  const auto* weights = b.weights<int8_t>();
  XNN_CALL(w.library, xnn_create_batch_matrix_multiply_nc_qd8_f32_qc8w, batch, k, n, weights, b.channel_scales(), 0,
           &w.op);
  XNN_CALL(w.library, xnn_reshape_batch_matrix_multiply_nc_qd8_f32_qc8w, w.op, 1, &batch, &batch, m, k, n, w.pool);
  const auto* a = w.input<int8_t>(batch * m * k);
  auto* output = w.output<float>(batch * m * n);
  XNN_CALL(w.library, xnn_setup_batch_matrix_multiply_nc_qd8_f32_qc8w, w.op, a, b.dynamic_quantization(batch * m),
           output);
}

template <class T>
void dynamic_fully_connected(Workload& w, size_t rows, size_t inputs, size_t outputs) {
  XNN_FLOAT_CALL(T, w, xnn_create_dynamic_fully_connected_nc, -kInfinity, kInfinity, 0, &w.op)
  XNN_FLOAT_CALL(T, w, xnn_reshape_dynamic_fully_connected_nc, w.op, rows, inputs, outputs, inputs, outputs,
                 &w.workspace_size, &w.workspace_alignment, w.pool)
  const T* input = w.input<T>(rows * inputs);
  const T* weights = GemmOperands{w, outputs, inputs}.weights<T>();
  const T* bias = w.input<T>(outputs);
  T* output = w.output<T>(rows * outputs);
  XNN_FLOAT_CALL(T, w, xnn_setup_dynamic_fully_connected_nc, w.op, w.workspace(), input, weights, bias, output)
}

template <class T>
void attention(Workload& w, size_t heads, size_t queries, size_t key_heads, size_t tokens, size_t channels) {
  XNN_FLOAT_CALL(T, w, xnn_create_scaled_dot_product_attention_nhtc, xnn_attention_logits_cap_type_none, nullptr, 0,
                 &w.op)
  XNN_FLOAT_CALL(T, w, xnn_reshape_scaled_dot_product_attention_nhtc, w.op, 1, heads, queries, key_heads, tokens,
                 channels, channels, &w.workspace_size, &w.workspace_alignment, w.pool)
  const T* query = w.input<T>(heads * queries * channels);
  const T* key = w.input<T>(key_heads * tokens * channels);
  const T* value = w.input<T>(key_heads * tokens * channels);
  const T* scale = w.input<T>(channels, 0.25, 0.5);
  const T* mask = w.input<T>(queries * tokens);
  T* output = w.output<T>(heads * queries * channels);
  XNN_FLOAT_CALL(T, w, xnn_setup_scaled_dot_product_attention_nhtc, w.op, w.workspace(), query, key, value, scale, mask,
                 output)
  if (queries > 1) w.flops = 4.0 * static_cast<double>(heads * queries * tokens * channels);
}

const Cases kBatchMultiply(
    "batch_matrix_multiply",
    {
        {"f32/bert_logits", [](Workload& w) { batch_multiply<float>(w, 12, 128, 64, 128, XNN_FLAG_TRANSPOSE_B); }},
        {"f32/vit_values", [](Workload& w) { batch_multiply<float>(w, 12, 197, 197, 64, 0); }},
        {"f32/gpt2_next_token", [](Workload& w) { batch_multiply<float>(w, 12, 1, 64, 256, XNN_FLAG_TRANSPOSE_B); }},
        {"f16/bert_logits", [](Workload& w) { batch_multiply<Half>(w, 12, 128, 64, 128, XNN_FLAG_TRANSPOSE_B); }},
        {"qd8_f32_qc8w/bert_heads", [](Workload& w) { quantized_batch_multiply(w, 12, 128, 768, 64); }},
    });

const Cases kDynamicFullyConnected(
    "dynamic_fully_connected",
    {
        {"f32/bert_tokens", [](Workload& w) { dynamic_fully_connected<float>(w, 128, 768, 768); }},
        {"f32/whisper_beams", [](Workload& w) { dynamic_fully_connected<float>(w, 5, 384, 1536); }},
        {"f16/bert_tokens", [](Workload& w) { dynamic_fully_connected<Half>(w, 128, 768, 768); }},
    });

const Cases kAttention("attention",
                       {
                           {"f32/bert", [](Workload& w) { attention<float>(w, 12, 128, 12, 128, 64); }},
                           {"f32/whisper_encoder_head", [](Workload& w) { attention<float>(w, 1, 1500, 1, 1500, 64); }},
                           {"f32/gpt2_next_token", [](Workload& w) { attention<float>(w, 12, 1, 12, 256, 64); }},
                           {"f32/gemma_next_token", [](Workload& w) { attention<float>(w, 8, 1, 1, 512, 256); }},
                           {"f16/bert", [](Workload& w) { attention<Half>(w, 12, 128, 12, 128, 64); }},
                       });

}  // namespace
}  // namespace weebill::bench
