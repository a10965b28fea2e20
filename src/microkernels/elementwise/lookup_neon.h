#pragma once

#include "microkernels/elementwise/lookup_kernel.h"
#include "microkernels/simd/neon.h"

namespace weebill {
namespace {

#if defined(__aarch64__)
/// Each look-up covers a quarter of the table, and leaves alone the lanes whose index is out of its range.
template <>
class ByteTable<Neon> {
 public:
  using Lanes = PackedLanes<Neon, uint8_t>;
  using Bytes = Lanes::Packed;

  explicit WEEBILL_INLINE ByteTable(const uint8_t* table) {
    WEEBILL_UNROLL
    for (size_t i = 0; i < 4; ++i) quarters_[i] = vld1q_u8_x4(table + 64 * i);
  }

  WEEBILL_INLINE Bytes operator()(Bytes indices) const {
    Bytes entries = vqtbl4q_u8(quarters_[0], indices);
    WEEBILL_UNROLL
    for (size_t i = 1; i < 4; ++i) entries = vqtbx4q_u8(entries, quarters_[i], indices - static_cast<uint8_t>(64 * i));
    return entries;
  }

 private:
  uint8x16x4_t quarters_[4];
};
#endif

}  // namespace
}  // namespace weebill
