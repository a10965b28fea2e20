// AVX: sixteen registers of eight lanes. It has no fused multiply-add, and works on integers in halves.
#pragma once

#include "microkernels/simd/sse41.h"
#include "microkernels/simd/x86_intrinsics.h"

namespace weebill {
namespace {

template <class Simd>
struct AvxBase : SimdDefaults<Simd, 8> {
  using Float = Vector<float, 8>;
  using Int = Vector<int32_t, 8>;
  static constexpr size_t kRegisters = 16;

  template <class Byte>
  static WEEBILL_INLINE Int load_bytes(const Byte* source) {
    return __builtin_shufflevector(Sse41::load_bytes(source), Sse41::load_bytes(source + 4), 0, 1, 2, 3, 4, 5, 6, 7);
  }
  template <class Byte>
  static WEEBILL_INLINE void store_bytes(Byte* target, Int value) {
    const auto whole = bits_as<__m256i>(value);
    const __m128i words = _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extractf128_si256(whole, 1));
    store_unaligned(target, _mm_cvtsi128_si64(narrow_to_bytes<Byte>(words)));
  }

  static WEEBILL_INLINE Float min(Float bound, Float value) { return _mm256_min_ps(bound, value); }
  static WEEBILL_INLINE Float max(Float bound, Float value) { return _mm256_max_ps(bound, value); }
  static WEEBILL_INLINE Float round(Float value) { return _mm256_round_ps(value, _MM_FROUND_NINT); }
  static WEEBILL_INLINE Float floor(Float value) { return _mm256_floor_ps(value); }
  static WEEBILL_INLINE Int round_to_int(Float value) { return bits_as<Int>(_mm256_cvtps_epi32(value)); }
  static WEEBILL_INLINE Float sqrt(Float value) { return _mm256_sqrt_ps(value); }
};

struct Avx : AvxBase<Avx> {
  static constexpr bool kHasWideIntegers = false;
};

}  // namespace
}  // namespace weebill
