// The parts of a transformer's attention.
#pragma once

#include "builder/expressions.h"
#include "graph/primitives/attention.h"

namespace weebill::builder {

/// From [batch, tokens, heads × channels] to [batch, tokens, heads, channels].
Tensor split_heads(Tensor x, int64_t heads);
/// Between that and [batch, heads, tokens, channels].
inline Tensor swap_heads(Tensor x) { return transpose(x, {0, 2, 1, 3}); }
/// From [batch, heads, tokens, channels] to [batch, tokens, heads × channels].
inline Tensor merge_heads(Tensor x) { return flatten(swap_heads(x), {1, 2}); }

/// Rotary position embedding of [batch, tokens, heads, channels]. The tables are [batch or 1, tokens or 1, pairs], and
/// the channels past those pairs stay as they are. A pair is neighbours if it `is_interleaved`, or else half apart.
Tensor rotate(Tensor x, Tensor cosines, Tensor sines, bool is_interleaved);

/// 0 where `is_allowed`, and elsewhere `fill`.
Tensor mask_where(Tensor is_allowed, float fill = -INFINITY);
/// Either may be none.
inline Tensor add_masks(Tensor a, Tensor b) { return a && b ? a + cast(b, a.element()) : a ? a : b; }
/// Fills up a mask to so many keys, and hides the new ones.
Tensor widen_mask(Tensor mask, Tensor keys);
/// Which of `keys` lie before each of the batch's ends, as [batch, 1, 1, keys].
Tensor keys_before(Tensor ends, Tensor keys);

/// The operands of kAttention, as [batch, heads, tokens, channels]. The query may have several heads for each key's.
struct Attention {
  Tensor query;
  Tensor key;
  Tensor value;
  Tensor mask = {};
  Tensor positions = {};
  Tensor sinks = {};
  /// By default, one over the root of the number of channels.
  std::optional<float> scale = {};
  graph::AttentionAttributes attributes = {.scale = 1, .blind_queries = BlindQueries::kZeroIfMasked};

  Tensor output() const;

  enum class Stage : uint8_t { kProduct, kCapped, kMasked, kWeights };
  /// What the op never stores: [batch, heads, queries, keys]. It needs positions if it has a window, and no sinks.
  Tensor logits(Stage stage) const;
};

}  // namespace weebill::builder
