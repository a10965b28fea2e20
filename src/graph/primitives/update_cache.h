#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

struct CacheAttributes {
  enum class Mode : uint8_t {
    /// The new tokens must start within the old ones or at their end, and end within the result.
    kLinear,
    /// Their places wrap round.
    kCircular,
    /// As kLinear, and the result must be as long as the old tokens and the new together.
    kAppending,
  };

  uint8_t token_axis;
  uint8_t batch_axis = 0;
  Mode mode = Mode::kLinear;
};

void name_fields(auto& f, CacheAttributes& a) {
  f("token_axis", a.token_axis, size_t{0}, kMaxRank - 1);
  f("batch_axis", a.batch_axis, size_t{0}, kMaxRank - 1);
  f("mode", a.mode, CacheAttributes::Mode::kLinear, CacheAttributes::Mode::kAppending);
}

/// Takes a cache, new tokens, where those start for all or for each of the batch, and optionally a length, to which
/// the cache first grows with zeros. It copies nothing if the output lies where the cache does and starts with it.
extern const Primitive<"update_cache", CacheAttributes> kUpdateCache;

}  // namespace weebill::graph
