// The list of patterns. Each is defined in the file of its name.
#pragma once

#include "graph/patterns/pattern.h"

namespace weebill::graph::patterns {

extern const Pattern kAdjustedAttention, kDotProductAttention, kGelu, kHardSwish, kLayerNorm, kNormScaleAndShift,
    kRmsNorm, kRotaryEmbedding, kSilu, kSwiglu, kTanhGelu;

/// Each node is offered to them in this order. A formula sees the nodes that others have made before it.
inline constexpr const Pattern* kPatterns[] = {
    &kSilu,
    &kHardSwish,
    &kGelu,
    &kTanhGelu,
    &kSwiglu,
    &kLayerNorm,
    &kRmsNorm,
    &kNormScaleAndShift,
    &kRotaryEmbedding,
    &kDotProductAttention,
    &kAdjustedAttention,
};

}  // namespace weebill::graph::patterns
