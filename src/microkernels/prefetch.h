// Hints to the cache. Their addresses may lie outside any buffer, so they are worked out as integers.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/compiler.h"

namespace weebill {

/// Memory to fetch ahead: an inner loop touches `address` and moves it on by `step` each time round.
struct Prefetch {
  uintptr_t address = 0;
  size_t step = 0;
};

/// Fetches all of the next so many steps, into the second-level cache.
static WEEBILL_INLINE void fetch_steps(Prefetch& prefetch, size_t steps) {
  for (size_t line = 0; line < steps * prefetch.step; line += kCacheLineBytes)
    __builtin_prefetch(bits_as<const void*>(prefetch.address + line), 0, 2);
  prefetch.address += steps * prefetch.step;
}

template <size_t Bytes, bool ForWriting>
static WEEBILL_INLINE void prefetch_lines(const void* base, size_t bytes_ahead) {
  WEEBILL_UNROLL
  for (size_t line = 0; line < Bytes; line += kCacheLineBytes) {
    __builtin_prefetch(bits_as<const void*>(bits_as<uintptr_t>(base) + bytes_ahead + line), ForWriting ? 1 : 0);
  }
}

template <size_t Bytes = 1>
static WEEBILL_INLINE void prefetch_to_read(const void* base, size_t bytes_ahead) {
  prefetch_lines<Bytes, false>(base, bytes_ahead);
}

template <size_t Bytes = 1>
static WEEBILL_INLINE void prefetch_to_write(const void* base, size_t bytes_ahead) {
  prefetch_lines<Bytes, true>(base, bytes_ahead);
}

}  // namespace weebill
