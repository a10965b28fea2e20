#pragma once

#include "microkernels/simd/defaults.h"
#if defined(__AVX512BW__)
#include "microkernels/simd/avx512.h"
#endif

namespace weebill {
namespace {

/// Traits whose lanes are the bytes of Simd's registers, for work that needn't widen them. They load and store, and so
/// serve for_each_vector().
template <class Simd, class Byte>
struct PackedBytes {
  static constexpr size_t kLanes = Simd::kLanes == 1 ? 1 : sizeof(typename Simd::Int);
  using Bytes = Vector<Byte, kLanes>;

  static WEEBILL_INLINE Bytes broadcast(Byte value) { return value - Bytes{}; }
  static WEEBILL_INLINE Bytes load(const Byte* source) { return load_unaligned<Bytes>(source); }
  static WEEBILL_INLINE void store(Byte* target, Bytes value) { store_unaligned(target, value); }

#if defined(__AVX512BW__)
  static WEEBILL_INLINE Bytes load_partial(const Byte* source, size_t count) {
    return bits_as<Bytes>(_mm512_maskz_loadu_epi8(~uint64_t{0} >> (kLanes - count), source));
  }
  static WEEBILL_INLINE void store_partial(Byte* target, Bytes value, size_t count) {
    _mm512_mask_storeu_epi8(target, ~uint64_t{0} >> (kLanes - count), bits_as<__m512i>(value));
  }
#else
  static WEEBILL_INLINE Bytes load_partial(const Byte* source, size_t count) {
    const auto padded = load_short<kLanes, 1>(source, count);
    return load_unaligned<Bytes>(&padded);
  }
  static WEEBILL_INLINE void store_partial(Byte* target, Bytes value, size_t count) {
    copy_short<kLanes, 1>(target, &value, count);
  }
#endif
};

}  // namespace
}  // namespace weebill
