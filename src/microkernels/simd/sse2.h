// SSE2: the x86-64 baseline. Sixteen registers of four lanes, and no fused multiply-add.
#pragma once

#include <emmintrin.h>

#include "microkernels/simd/defaults.h"

namespace weebill {
namespace {

/// Saturates eight 16-bit lanes to Byte, in the low half of the result.
template <class Byte>
WEEBILL_INLINE __m128i narrow_to_bytes(__m128i words) {
  return std::is_signed_v<Byte> ? _mm_packs_epi16(words, words) : _mm_packus_epi16(words, words);
}

template <class Simd>
struct Sse2Base : SimdDefaults<Simd, 4> {
  using Float = Vector<float, 4>;
  using Int = Vector<int32_t, 4>;
  static constexpr size_t kRegisters = 16;

  template <class Byte>
  static WEEBILL_INLINE Int load_bytes(const Byte* source) {
    const __m128i bytes = _mm_cvtsi32_si128(load_unaligned<int32_t>(source));
    const __m128i doubled = _mm_unpacklo_epi8(bytes, bytes);
    const __m128i on_top = _mm_unpacklo_epi16(doubled, doubled);
    return bits_as<Int>(std::is_signed_v<Byte> ? _mm_srai_epi32(on_top, 24) : _mm_srli_epi32(on_top, 24));
  }
  template <class Byte>
  static WEEBILL_INLINE void store_bytes(Byte* target, Int value) {
    const __m128i words = _mm_packs_epi32(bits_as<__m128i>(value), bits_as<__m128i>(value));
    store_unaligned(target, _mm_cvtsi128_si32(narrow_to_bytes<Byte>(words)));
  }

  static WEEBILL_INLINE Float min(Float bound, Float value) { return _mm_min_ps(bound, value); }
  static WEEBILL_INLINE Float max(Float bound, Float value) { return _mm_max_ps(bound, value); }
  static WEEBILL_INLINE Int round_to_int(Float value) { return bits_as<Int>(_mm_cvtps_epi32(value)); }
  static WEEBILL_INLINE Float sqrt(Float value) { return _mm_sqrt_ps(value); }
};

struct Sse2 : Sse2Base<Sse2> {};

}  // namespace
}  // namespace weebill
