#pragma once

#include "microkernels/simd/defaults.h"
#if defined(__AVX512BW__)
#include "microkernels/simd/avx512.h"
#endif

namespace weebill {
namespace {

/// Traits that fill Simd's registers with 8- or 16-bit integers, for work that needn't widen them. They load and store,
/// and so serve for_each_vector().
template <class Simd, class T>
struct PackedLanes {
  static constexpr size_t kBytes = Simd::kLanes == 1 ? sizeof(T) : sizeof(typename Simd::Int);
  static constexpr size_t kLanes = kBytes / sizeof(T);
  using Packed = Vector<T, kLanes>;

  static WEEBILL_INLINE Packed broadcast(T value) { return value - Packed{}; }
  static WEEBILL_INLINE Packed load(const T* source) { return load_unaligned<Packed>(source); }
  static WEEBILL_INLINE void store(T* target, Packed value) { store_unaligned(target, value); }

#if defined(__AVX512BW__)
  static WEEBILL_INLINE Packed load_partial(const T* source, size_t count) {
    return bits_as<Packed>(_mm512_maskz_loadu_epi8(first(count), source));
  }
  static WEEBILL_INLINE void store_partial(T* target, Packed value, size_t count) {
    _mm512_mask_storeu_epi8(target, first(count), bits_as<__m512i>(value));
  }

 private:
  static WEEBILL_INLINE __mmask64 first(size_t count) { return ~uint64_t{0} >> (kBytes - count * sizeof(T)); }
#else
  static WEEBILL_INLINE Packed load_partial(const T* source, size_t count) {
    const auto padded = load_short<kBytes, sizeof(T)>(source, count * sizeof(T));
    return load_unaligned<Packed>(&padded);
  }
  static WEEBILL_INLINE void store_partial(T* target, Packed value, size_t count) {
    copy_short<kBytes, sizeof(T)>(target, &value, count * sizeof(T));
  }
#endif
};

}  // namespace
}  // namespace weebill
