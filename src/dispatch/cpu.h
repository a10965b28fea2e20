// What this CPU can run, and how large its caches are.
#pragma once

#include <cstddef>
#include <cstdint>

#include "amalgam/table.h"
#include "base/status.h"

namespace weebill {

/// The name that WEEBILL_ISA and weebill_isa() use.
const char* isa_name(Isa isa);

/// Whether the library has the set's kernels: it is of this architecture, and the build didn't leave it out.
bool is_built(Isa isa);

/// Asks the CPU, then applies `cap`, a set's name or NULL. The functions below describe the result.
[[nodiscard]] Status detect_cpu(const char* cap);

/// Whether the CPU and the OS support `isa`, the cap allows it, and the library has kernels for it.
bool can_use(Isa isa);
Isa best_isa();

/// The share of the second-level cache that one core can count on.
size_t l2_cache_bytes();

}  // namespace weebill
