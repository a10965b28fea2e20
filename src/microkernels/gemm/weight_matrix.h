// Weights as the caller holds them, for the packers to read.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/half.h"

namespace weebill {

enum class Encoding : uint8_t {
  kFloat,
  kHalf,
  kInt8,
  kUint8,
  /// Unsigned, and two's complement. The low nibble comes first.
  kNibble,
  kSignedNibble,
  /// Only packed weights have it.
  kBFloat16,
};

constexpr size_t bits_of(Encoding encoding) {
  constexpr uint8_t kBits[] = {32, 16, 8, 8, 4, 4, 16};
  return kBits[static_cast<size_t>(encoding)];
}

constexpr bool is_integer(Encoding encoding) { return bits_of(encoding) <= 8; }

/// A column is an output channel. Offsets and strides count elements.
struct WeightMatrix {
  const void* data;
  Encoding encoding;
  size_t first;
  size_t column_stride;
  size_t depth_stride;

  /// The matrix that starts at another of this one's elements.
  WeightMatrix from(size_t column, size_t k = 0) const {
    return {data, encoding, first + column * column_stride + k * depth_stride, column_stride, depth_stride};
  }

  /// Calls use(read), where read(column, k) gives a float.
  template <class Use>
  void read_floats(Use use) const {
    if (encoding == Encoding::kFloat) {
      use([*this](size_t column, size_t k) { return static_cast<const float*>(data)[from(column, k).first]; });
    } else {
      use([*this](size_t column, size_t k) { return to_float(static_cast<const Half*>(data)[from(column, k).first]); });
    }
  }

  /// Calls use(read), where read(column, k) gives an int. As in packed weights, bytes are moved to be signed and
  /// nibbles to be unsigned.
  template <class Use>
  void read_integers(Use use) const {
    const auto* bytes = static_cast<const uint8_t*>(data);
    if (bits_of(encoding) == 8) {
      const int flip = encoding == Encoding::kUint8 ? 0x80 : 0;
      use([=, *this](size_t column, size_t k) -> int {
        return static_cast<int8_t>(bytes[from(column, k).first] ^ flip);
      });
    } else {
      const int flip = encoding == Encoding::kSignedNibble ? 8 : 0;
      use([=, *this](size_t column, size_t k) -> int {
        const size_t index = from(column, k).first;
        return (bytes[index / 2] >> (index % 2 * 4) & 15) ^ flip;
      });
    }
  }
};

}  // namespace weebill
