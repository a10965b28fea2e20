#pragma once

#include "microkernels/elementwise/lookup.h"
#include "microkernels/simd/lanes.h"
#include "microkernels/simd/packed_lanes.h"

namespace weebill {
namespace {

/// Holds a table in the form that a set's shuffles need. A set without any takes a byte at a time.
template <class Simd>
class ByteTable {
 public:
  using Lanes = PackedLanes<SimdDefaults<Simd, 1>, uint8_t>;

  explicit WEEBILL_INLINE ByteTable(const uint8_t* table) : table_(table) {}
  WEEBILL_INLINE uint8_t operator()(uint8_t index) const { return table_[index]; }

 private:
  const uint8_t* table_;
};

template <class Simd>
void look_up_bytes(size_t count, const uint8_t* input, uint8_t* output, const uint8_t* table) {
  const ByteTable<Simd> entries(table);
  map_vectors<typename ByteTable<Simd>::Lanes, uint8_t, uint8_t>(
      count, input, output, [&](auto index) WEEBILL_INLINE_LAMBDA { return entries(index); });
}

template <class Simd, class Byte>
void clamp_bytes(size_t count, const uint8_t* input, uint8_t* output, const uint8_t* table) {
  using Lanes = PackedLanes<Simd, Byte>;
  using Bytes = typename Lanes::Packed;
  constexpr uint8_t kLowest = std::is_signed_v<Byte> ? 0x80 : 0;
  const Bytes low = Lanes::broadcast(static_cast<Byte>(table[kLowest]));
  const Bytes high = Lanes::broadcast(static_cast<Byte>(table[kLowest ^ 0xFF]));
  map_vectors<Lanes, Byte, Byte, 2>(count, input, output, [=](Bytes x) WEEBILL_INLINE_LAMBDA {
    const Bytes raised = x < low ? low : x;
    return raised > high ? high : raised;
  });
}

template <class Simd>
constexpr LookupKernels lookup_kernels() {
  return {look_up_bytes<Simd>, clamp_bytes<Simd, int8_t>, clamp_bytes<Simd, uint8_t>};
}

}  // namespace
}  // namespace weebill
