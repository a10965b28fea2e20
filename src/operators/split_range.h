#pragma once

#include <cstddef>

#include "base/arithmetic.h"

namespace weebill {

/// `flat` counts through two axes at once, as rows do through images or blocks through attention heads. Calls
/// visit(outer index, its range of the inner axis) for each outer index that it touches.
template <class Visit>
void for_each_outer_index(Range flat, size_t inner_size, Visit visit) {
  for (size_t outer = flat.begin / inner_size; outer * inner_size < flat.end; ++outer) {
    const size_t first = outer * inner_size;
    visit(outer, Range{subtract_or_zero(flat.begin, first), lesser(flat.end - first, inner_size)});
  }
}

}  // namespace weebill
