#pragma once

#include <cstddef>

namespace weebill::bench {

/// Initializes both libraries, or throws. If WEEBILL_ISA caps Weebill, XNNPACK is held to the same instructions.
void start_libraries();

/// How many blocks Weebill has asked its allocator for.
size_t allocation_count();
size_t last_allocation_bytes();

}  // namespace weebill::bench
