#pragma once

#include <cstddef>
#include <functional>
#include <numeric>
#include <vector>

namespace weebill {

inline size_t elements_in(const std::vector<size_t>& shape) {
  return std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies());
}

}  // namespace weebill
