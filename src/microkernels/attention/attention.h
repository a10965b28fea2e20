// The steps of attention that lie outside its two GEMMs, for one row of at least one element.
#pragma once

#include <cstddef>

namespace weebill {

struct AttentionRowKernels {
  /// scaled[i] = query[i] × scale[i]
  void (*scale_query)(size_t count, const void* query, const void* scale, float* scaled);
  /// Replaces the logits with softmax(cap × tanh(logits / cap) + mask). A cap of 0 means softmax(logits + mask).
  void (*weigh)(size_t count, float* logits, const void* mask, float cap);
};

/// By the type of the query, the scale and the mask.
struct AttentionKernels {
  AttentionRowKernels f32, f16;
};

}  // namespace weebill
