#pragma once

#include "microkernels/elementwise/lookup_kernel.h"
#include "microkernels/simd/avx2.h"

namespace weebill {
namespace {

/// A shuffle reads a row of 16 entries, and gives 0 for a negative index. Lowering the index by 16 from row to row lets
/// it read every row up to its own. Each row is stored as its difference from the one before, so these add up to the
/// entry. The table's two halves are read apart.
template <>
class ByteTable<Avx2> {
 public:
  using Lanes = PackedLanes<Avx2, uint8_t>;
  using Bytes = Lanes::Packed;

  explicit WEEBILL_INLINE ByteTable(const uint8_t* table) {
    for (size_t row = 0; row < 2 * kRows; ++row) {
      steps_[row] = row_of(table, row) ^ (row % kRows == 0 ? __m256i{} : row_of(table, row - 1));
    }
  }

  WEEBILL_INLINE Bytes operator()(Bytes indices) const {
    __m256i lower{};
    __m256i upper{};
    WEEBILL_UNROLL
    for (size_t row = 0; row < kRows; ++row) {
      const auto index = bits_as<__m256i>((indices & 0x7F) - static_cast<uint8_t>(16 * row));
      lower ^= _mm256_shuffle_epi8(steps_[row], index);
      upper ^= _mm256_shuffle_epi8(steps_[kRows + row], index);
    }
    return bits_as<Bytes>(_mm256_blendv_epi8(lower, upper, bits_as<__m256i>(indices)));
  }

 private:
  static constexpr size_t kRows = 8;

  static WEEBILL_INLINE __m256i row_of(const uint8_t* table, size_t row) {
    return _mm256_broadcastsi128_si256(load_unaligned<__m128i>(table + 16 * row));
  }

  __m256i steps_[2 * kRows];
};

}  // namespace
}  // namespace weebill
