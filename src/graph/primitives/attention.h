#pragma once

#include <cstdint>

#include "graph/graph.h"
#include "operators/attention/attention_problem.h"

namespace weebill::graph {

/// The order of an operand's axes. Any but the first needs four axes in the query, the key and the value.
enum class HeadLayout : uint8_t {
  /// [..., heads, tokens, channels]
  kHeadsFirst,
  /// [batch, tokens, heads, channels], as a projection writes them.
  kTokensFirst,
  /// [tokens, batch, heads, channels], in which a cache grows at its end.
  kTokensOutermost,
};

/// For each layout, which of its axes each of kHeadsFirst's is.
inline constexpr size_t kHeadAxes[][4] = {{0, 1, 2, 3}, {0, 2, 1, 3}, {1, 2, 0, 3}};

struct AttentionAttributes {
  enum class Keys : uint32_t {
    /// [..., channels, tokens], as a matrix product takes them.
    kColumns,
    /// As its layout says. A key and a value with one axis fewer than the query serve all its heads.
    kRows,
  };

  float scale;
  /// The logits become cap × tanh(logits / cap) before the mask is added. 0 is no cap.
  float cap = 0;
  Keys keys = Keys::kColumns;
  /// How many keys a query sees up to its own position, and from it on. 0 is all, so causal attention has 1 ahead.
  uint32_t keys_behind = 0;
  uint32_t keys_ahead = 0;
  BlindQueries blind_queries = BlindQueries::kNan;
  /// Whether each of the key's and the value's heads may serve several neighbouring heads of the query. All three
  /// then have four axes.
  bool groups_heads = false;
  uint16_t padding = 0;
  /// Of the query, the key, the value and the output.
  HeadLayout layouts[4] = {};
};

void name_fields(auto& f, AttentionAttributes& a) {
  f("scale", a.scale);
  f.added_later();
  f("cap", a.cap);
  f("keys", a.keys, AttentionAttributes::Keys::kColumns, AttentionAttributes::Keys::kRows);
  f("keys_behind", a.keys_behind);
  f("keys_ahead", a.keys_ahead);
  f("blind_queries", a.blind_queries, BlindQueries::kNan, BlindQueries::kZero);
  f("groups_heads", a.groups_heads);
  for (HeadLayout& layout : a.layouts) f("layout", layout, HeadLayout::kHeadsFirst, HeadLayout::kTokensOutermost);
}

/// softmax(query × key × scale + mask) × value, where everything broadcasts as it would in those separate nodes. It
/// takes a query, a key and a value, and then any of these:
///
/// - a mask, whose axes always go heads first
/// - scales for each of the query's channels, in place of `scale`
/// - the position of the first query among the keys, for all or for each of the batch. Without it, the last query lies
///   at the last key
/// - sinks: for each head, an FP32 logit that takes part in the softmax and has no value
extern const Primitive<"attention", AttentionAttributes> kAttention;

}  // namespace weebill::graph
