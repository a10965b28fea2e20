// The steps of attention that lie outside its two products.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weebill {

/// Some more keys for a running softmax. A column is a query, and `columns` is a multiple of AttentionKernels::lanes.
struct LogitBlock {
  size_t keys;
  size_t columns;
  /// [keys][columns]. Each becomes exp(cap × tanh(logit / cap) + mask − top). A cap of 0 is none. An infinite logit
  /// counts as the greatest finite one.
  float* logits;
  float cap;
  /// NULL, a number for each key, or one for each logit.
  const float* mask;
  bool mask_has_columns;
  /// If not NULL, the first key that each column sees, and the one after its last. The others get a weight of 0.
  const int32_t* begins;
  const int32_t* ends;

  // For each column: the greatest logit so far, which starts finite, and the sum of the weights so far.
  float* tops;
  float* totals;
  /// Gets what the earlier weights must be multiplied by, now that the top has moved.
  float* factors;
};

/// Between rows of a tensor and FP32.
struct AttentionRowKernels {
  /// target[i] = source[i] × factor, times scales[i] if there are any.
  void (*load)(size_t count, const void* source, const void* scales, float factor, float* target);
  void (*store)(size_t count, const float* source, float factor, void* target);
};

struct AttentionKernels {
  AttentionRowKernels f32, f16;
  void (*weigh)(const LogitBlock& block);
  size_t lanes;
};

}  // namespace weebill
