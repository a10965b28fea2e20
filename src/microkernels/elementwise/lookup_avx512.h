#pragma once

#include "microkernels/elementwise/lookup_kernel.h"
#include "microkernels/simd/avx512.h"

namespace weebill {
namespace {

/// Byte permutes need VBMI, so this one permutes words: an index's upper seven bits find the pair of entries, and its
/// lowest picks one.
template <>
class ByteTable<Avx512> {
 public:
  using Lanes = PackedLanes<Avx512, uint8_t>;
  using Bytes = Lanes::Packed;

  explicit WEEBILL_INLINE ByteTable(const uint8_t* table) {
    WEEBILL_UNROLL
    for (size_t i = 0; i < 4; ++i) quarters_[i] = _mm512_loadu_si512(table + i * sizeof(Bytes));
  }

  WEEBILL_INLINE Bytes operator()(Bytes indices) const {
    const auto both = bits_as<__m512i>(indices);
    const __m512i even = pairs(_mm512_srli_epi16(both, 1), has_bit(both, 7));
    const __m512i odd = pairs(_mm512_srli_epi16(both, 9), has_bit(both, 15));
    // Each byte of `picks` is the position, in its 16 bytes, of the entry that it wants.
    const __m512i pair_starts = _mm512_set4_epi32(0x0E0E0C0C, 0x0A0A0808, 0x06060404, 0x02020000);
    const auto picks = bits_as<__m512i>((indices & 1) | bits_as<Bytes>(pair_starts));
    return bits_as<Bytes>(_mm512_mask_shuffle_epi8(_mm512_shuffle_epi8(even, picks), 0xAAAAAAAAAAAAAAAA, odd, picks));
  }

 private:
  static WEEBILL_INLINE __mmask32 has_bit(__m512i words, int bit) {
    return _mm512_test_epi16_mask(words, _mm512_set1_epi16(static_cast<int16_t>(1 << bit)));
  }
  WEEBILL_INLINE __m512i pairs(__m512i index, __mmask32 is_upper) const {
    // Each permute leaves the index in the lanes that it skips, for the other to read.
    const __m512i upper = _mm512_mask2_permutex2var_epi16(quarters_[2], index, is_upper, quarters_[3]);
    return _mm512_mask2_permutex2var_epi16(quarters_[0], upper, _knot_mask32(is_upper), quarters_[1]);
  }

  __m512i quarters_[4];
};

}  // namespace
}  // namespace weebill
