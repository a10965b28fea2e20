// Tensors of indices, which count from the end if they are negative.
#pragma once

#include <cinttypes>
#include <span>

#include "graph/primitives/support/numbers.h"

namespace weebill::graph {

/// Indices are checked before any is used. `lengths` are those of the axes that they take in turn.
inline Status require_in_range(const Value& indices, std::span<const size_t> lengths) {
  for (size_t position = 0; position < indices.shape.elements(); ++position) {
    const int64_t index = number_at(indices, position);
    const auto length = static_cast<int64_t>(lengths[position % lengths.size()]);
    if (index < -length || index >= length)
      return invalid("index %" PRId64 " lies outside an axis of %" PRId64, index, length);
  }
  return kSuccess;
}

inline size_t index_at(const Value& indices, size_t position, size_t length) {
  const int64_t index = number_at(indices, position);
  return index + (index < 0 ? length : 0);
}

}  // namespace weebill::graph
