#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

struct AttentionAttributes {
  enum class Keys : uint32_t {
    /// [..., channels, tokens], as a matrix product takes them.
    kColumns,
    /// [..., tokens, channels]. A key and a value with one axis fewer than the query serve all its heads.
    kRows,
  };

  float scale;
  /// The logits become cap × tanh(logits / cap) before the mask is added. 0 is no cap.
  float cap = 0;
  Keys keys = Keys::kColumns;
};

void name_fields(auto& f, AttentionAttributes& a) {
  f("scale", a.scale);
  f.added_later();
  f("cap", a.cap);
  f("keys", a.keys, AttentionAttributes::Keys::kColumns, AttentionAttributes::Keys::kRows);
}

/// softmax(query × key × scale + mask) × value, where everything broadcasts as it would in those separate nodes. It
/// takes a query [..., heads, tokens, channels], a key, a value, an optional mask, and optional scales for each of the
/// query's channels, which then take the place of `scale`.
extern const Primitive<"attention", AttentionAttributes> kAttention;

}  // namespace weebill::graph
