// Hints to the cache. Their addresses may lie outside any buffer, so they are worked out as integers.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/compiler.h"

namespace weebill {

static WEEBILL_INLINE void prefetch_to_read(const void* base, size_t bytes_ahead) {
  __builtin_prefetch(bits_as<const void*>(bits_as<uintptr_t>(base) + bytes_ahead), 0);
}

static WEEBILL_INLINE void prefetch_to_write(const void* base, size_t bytes_ahead) {
  __builtin_prefetch(bits_as<const void*>(bits_as<uintptr_t>(base) + bytes_ahead), 1);
}

}  // namespace weebill
