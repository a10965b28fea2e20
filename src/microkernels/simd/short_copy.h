// Moves of fewer bytes than a register holds, for sets without masks. They touch only the bytes asked for, and make no
// call, which would spill every live vector. AVX's masked moves don't serve: their stores are microcoded on AMD, and
// QEMU faults on their masked-off lanes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/compiler.h"

namespace weebill {

/// Copies `bytes`, a multiple of Unit from Unit to Max, as two moves that may overlap. Both limits are powers of two.
template <size_t Max, size_t Unit>
static WEEBILL_INLINE void copy_short(void* target, const void* source, size_t bytes) {
  if constexpr (Max == Unit) {
    __builtin_memcpy(target, source, Unit);
  } else if (constexpr size_t kHalf = Max / 2; bytes > kHalf) {
    __builtin_memcpy(target, source, kHalf);
    __builtin_memcpy(at(target, bytes - kHalf), at(source, bytes - kHalf), kHalf);
  } else {
    copy_short<kHalf, Unit>(target, source, bytes);
  }
}

/// Reads `bytes`, a multiple of Unit from Unit to Max, into the low end of a value that is otherwise zero. It builds
/// the value in registers, since a wide load of narrow stores would stall.
template <size_t Max, size_t Unit>
static WEEBILL_INLINE auto load_short(const void* source, size_t bytes) {
  constexpr size_t kHalf = Max / 2;
  using Words = uint64_t __attribute__((vector_size(16)));
  if constexpr (Max == Unit && Max <= sizeof(uint64_t)) {
    uint64_t word = 0;
    __builtin_memcpy(&word, source, Unit);
    return word;
  } else if constexpr (Max <= sizeof(uint64_t)) {
    if (bytes <= kHalf) return load_short<kHalf, Unit>(source, bytes);
    const uint64_t high = load_short<kHalf, kHalf>(at(source, bytes - kHalf), kHalf);
    return load_short<kHalf, kHalf>(source, kHalf) | high << (8 * (bytes - kHalf));
  } else if constexpr (Max == sizeof(Words)) {
    if (bytes <= kHalf) return Words{load_short<kHalf, Unit>(source, bytes), 0};
    return Words{load_unaligned<uint64_t>(source), load_short<kHalf, Unit>(at(source, kHalf), bytes - kHalf)};
  } else {
    static_assert(Max == 2 * sizeof(Words));
    const bool spans_both = bytes > kHalf;
    const Words ragged =
        load_short<kHalf, Unit>(at(source, spans_both ? kHalf : 0), spans_both ? bytes - kHalf : bytes);
    return __builtin_shufflevector(spans_both ? load_unaligned<Words>(source) : ragged, spans_both ? ragged : Words{},
                                   0, 1, 2, 3);
  }
}

}  // namespace weebill
