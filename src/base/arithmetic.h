// Integer and pointer arithmetic that kernels may call. Each function is static, so a copy compiled for AVX can never
// be the one that the linker hands to the rest of the library, as could happen with std::min.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/compiler.h"

namespace weebill {

inline constexpr size_t kCacheLineBytes = 64;

template <class T>
static constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
static constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

static constexpr size_t divide_up(size_t n, size_t divisor) { return n / divisor + (n % divisor != 0 ? 1 : 0); }
static constexpr size_t round_up(size_t n, size_t multiple) { return divide_up(n, multiple) * multiple; }
static constexpr size_t round_down(size_t n, size_t multiple) { return n - n % multiple; }

/// a − b, or 0 where that would be negative.
static constexpr size_t subtract_or_zero(size_t a, size_t b) { return a > b ? a - b : 0; }

/// The T that lies `bytes` past `base`.
template <class T = std::byte, class Offset = size_t>
static WEEBILL_INLINE const T* at(const void* base, Offset bytes = 0) {
  return reinterpret_cast<const T*>(static_cast<const std::byte*>(base) + bytes);
}

template <class T = std::byte, class Offset = size_t>
static WEEBILL_INLINE T* at(void* base, Offset bytes = 0) {
  return reinterpret_cast<T*>(static_cast<std::byte*>(base) + bytes);
}

/// Not memcpy, which GCC 14 turns into two loads for a vector of 16 bytes.
template <class T>
struct [[gnu::packed, gnu::may_alias]] Unaligned {
  T value;
};

template <class T>
static WEEBILL_INLINE T load_unaligned(const void* address) {
  return static_cast<const Unaligned<T>*>(address)->value;
}

template <class T>
static WEEBILL_INLINE void store_unaligned(void* address, T value) {
  static_cast<Unaligned<T>*>(address)->value = value;
}

template <class To, class From>
static WEEBILL_INLINE constexpr To bits_as(From from) {
  return __builtin_bit_cast(To, from);
}

/// The half-open range [begin, end).
struct Range {
  size_t begin;
  size_t end;

  WEEBILL_INLINE constexpr size_t size() const { return end - begin; }
};

/// Part `index` of `count` items cut into `parts` ranges whose sizes differ by at most one.
static constexpr Range even_part(size_t count, size_t parts, size_t index) {
  const size_t size = count / parts;
  const size_t longer_parts = count % parts;
  const size_t begin = index * size + lesser(index, longer_parts);
  return {begin, begin + size + (index < longer_parts ? 1 : 0)};
}

}  // namespace weebill
