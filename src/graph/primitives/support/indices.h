// Tensors of indices, which count from the end if they are negative.
#pragma once

#include <cinttypes>
#include <span>

#include "graph/primitives/support/numbers.h"

namespace weebill::graph {

inline int64_t listed_index(const Value& indices, size_t position) {
  return indices.type.element == Element::kInt32 ? at<int32_t>(indices.data)[position]
                                                 : at<int64_t>(indices.data)[position];
}

/// Indices are checked before any is used. `lengths` are those of the axes that they take in turn.
inline Status require_in_range(const Value& indices, std::span<const size_t> lengths) {
  for (size_t position = 0, axis = 0, count = indices.shape.elements(); position < count; ++position) {
    const int64_t index = listed_index(indices, position);
    const auto length = static_cast<int64_t>(lengths[axis]);
    if (index < -length || index >= length)
      return invalid("index %" PRId64 " lies outside an axis of %" PRId64, index, length);
    axis = axis + 1 == lengths.size() ? 0 : axis + 1;
  }
  return kSuccess;
}

inline size_t index_at(const Value& indices, size_t position, size_t length) {
  const int64_t index = listed_index(indices, position);
  return index + (index < 0 ? length : 0);
}

}  // namespace weebill::graph
