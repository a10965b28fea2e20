// SSE4.1: SSE2 with widening loads and rounding.
#pragma once

#include <smmintrin.h>

#include "microkernels/simd/sse2.h"

namespace weebill {
namespace {

struct Sse41 : Sse2Base<Sse41> {
  template <class Byte>
  static WEEBILL_INLINE Int load_bytes(const Byte* source) {
    const __m128i bytes = _mm_cvtsi32_si128(load_unaligned<int32_t>(source));
    return bits_as<Int>(std::is_signed_v<Byte> ? _mm_cvtepi8_epi32(bytes) : _mm_cvtepu8_epi32(bytes));
  }

  static WEEBILL_INLINE Float round(Float value) { return _mm_round_ps(value, _MM_FROUND_NINT); }
  static WEEBILL_INLINE Float floor(Float value) { return _mm_floor_ps(value); }
};

}  // namespace
}  // namespace weebill
