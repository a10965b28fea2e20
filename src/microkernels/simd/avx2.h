// AVX2 with FMA and F16C.
#pragma once

#include "microkernels/simd/avx.h"

namespace weebill {
namespace {

struct Avx2 : AvxBase<Avx2> {
  static constexpr bool kFusesMultiplyAdd = true;
  static constexpr bool kConvertsHalves = true;
  static constexpr bool kHasInt32Arithmetic = true;
  static constexpr bool kUnrolls = true;

  template <class Byte>
  static WEEBILL_INLINE Int load_bytes(const Byte* source) {
    const __m128i bytes = _mm_cvtsi64_si128(load_unaligned<int64_t>(source));
    return bits_as<Int>(std::is_signed_v<Byte> ? _mm256_cvtepi8_epi32(bytes) : _mm256_cvtepu8_epi32(bytes));
  }
  static WEEBILL_INLINE Float load_halves(const Half* source) {
    return _mm256_cvtph_ps(load_unaligned<__m128i>(source));
  }
  static WEEBILL_INLINE void store_halves(Half* target, Float value) {
    store_unaligned(target, _mm256_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT));
  }
  static WEEBILL_INLINE Float load_bfloats(const BFloat16* source) {
    return bits_as<Float>(bits_as<Uint>(_mm256_cvtepu16_epi32(load_unaligned<__m128i>(source))) << 16);
  }
  static WEEBILL_INLINE Float look_up(const float* table, Int indices) {
    return _mm256_blendv_ps(_mm256_permutevar8x32_ps(load(table), bits_as<__m256i>(indices)),
                            _mm256_permutevar8x32_ps(load(table + 8), bits_as<__m256i>(indices)),
                            bits_as<Float>(bits_as<Uint>(indices) << 28));
  }

  static WEEBILL_INLINE Float fma(Float a, Float b, Float c) { return _mm256_fmadd_ps(a, b, c); }
};

}  // namespace
}  // namespace weebill
