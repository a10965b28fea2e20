#pragma once

#include "microkernels/lookup.h"
#include "microkernels/simd/defaults.h"

namespace weebill {
namespace {

/// Applies `function` to a register of bytes at a time.
template <class Bytes, class Function>
WEEBILL_INLINE void map_bytes(size_t count, const uint8_t* input, uint8_t* output, Function function) {
  constexpr size_t kStep = sizeof(Bytes);
  if (count < kStep) {
    Bytes padded{};
    if (count == 0) return;
    copy_short<kStep, 1>(&padded, input, count);
    padded = function(padded);
    copy_short<kStep, 1>(output, &padded, count);
    return;
  }
  // The last register overlaps the one before, so it is read before anything is written.
  const Bytes last = function(load_unaligned<Bytes>(input + count - kStep));
  for (size_t i = 0; i + kStep < count; i += kStep)
    store_unaligned(output + i, function(load_unaligned<Bytes>(input + i)));
  store_unaligned(output + count - kStep, last);
}

/// Holds a table in the form that a set's shuffles need. A set without any takes a byte at a time.
template <class Simd>
class ByteTable {
 public:
  using Bytes = uint8_t;
  explicit WEEBILL_INLINE ByteTable(const uint8_t* table) : table_(table) {}
  WEEBILL_INLINE Bytes operator()(Bytes index) const { return table_[index]; }

 private:
  const uint8_t* table_;
};

template <class Simd>
void look_up_bytes(size_t count, const uint8_t* input, uint8_t* output, const uint8_t* table) {
  const ByteTable<Simd> entries(table);
  using Bytes = typename ByteTable<Simd>::Bytes;
  map_bytes<Bytes>(count, input, output, [&](Bytes index) WEEBILL_INLINE_LAMBDA { return entries(index); });
}

template <class Simd, class Byte>
void clamp_bytes(size_t count, const uint8_t* input, uint8_t* output, const uint8_t* table) {
  using Bytes = Vector<Byte, Simd::kLanes == 1 ? 1 : sizeof(typename Simd::Int)>;
  constexpr uint8_t kLowest = std::is_signed_v<Byte> ? 0x80 : 0;
  const Bytes low = static_cast<Byte>(table[kLowest]) - Bytes{};
  const Bytes high = static_cast<Byte>(table[kLowest ^ 0xFF]) - Bytes{};
  map_bytes<Bytes>(count, input, output, [=](Bytes x) WEEBILL_INLINE_LAMBDA {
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
