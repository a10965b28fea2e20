#pragma once

#include <cstddef>

namespace weebill::test {

/// The square of this is the first size that overflows.
inline constexpr size_t kHuge = size_t{1} << 4 * sizeof(size_t);

}  // namespace weebill::test
