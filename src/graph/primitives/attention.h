#pragma once

#include "graph/graph.h"

namespace weebill::graph {

struct AttentionAttributes {
  /// Of the logits, or 0 for none.
  float cap;
};

/// Takes a query [..., heads, tokens, channels], a key and a value that may lack the axis of heads, a scale for each
/// channel, and a mask [tokens, key tokens].
extern const OpWith<AttentionAttributes> kAttention;
struct ProductAttentionAttributes {
  float scale;
};

/// softmax(query × key × scale + mask) × value, in FP32, as matrix products of up to four axes that broadcast. The key
/// is
/// [..., channels, tokens], and the mask is optional.
extern const OpWith<ProductAttentionAttributes> kProductAttention;
/// Takes [batch, tokens, heads, channels], and weights for at least as many tokens.
extern const OpWith<NoAttributes> kRope;

}  // namespace weebill::graph
