#include "bench/operators/cases.h"

namespace weebill::bench {
namespace {

void rope_f32(Workload& w, size_t tokens, size_t heads, size_t channels) {
  XNN_CALL(w.library, xnn_create_rope_nthc_f32, 0, &w.op);
  XNN_CALL(w.library, xnn_reshape_rope_nthc_f32, w.op, 1, tokens, heads, channels, w.pool);
  const auto* input = w.input<float>(tokens * heads * channels);
  const auto* weights = w.input<float>(tokens * channels);
  XNN_CALL(w.library, xnn_setup_rope_nthc_f32, w.op, input, weights, w.output<float>(tokens * heads * channels));
}

const Cases kRope("rope", {
                              {"f32/llama_decode", [](Workload& w) { rope_f32(w, 1, 32, 128); }},
                              {"f32/llama_prompt", [](Workload& w) { rope_f32(w, 128, 32, 64); }},
                              {"f32/gemma_prompt", [](Workload& w) { rope_f32(w, 32, 8, 256); }},
                          });

}  // namespace
}  // namespace weebill::bench
