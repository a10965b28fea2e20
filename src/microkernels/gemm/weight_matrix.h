// Weights as the caller holds them, for the packers to read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "common/element.h"

namespace weebill {

/// facts(element).bits without the search, for loops that ask as they run.
constexpr size_t bits_of(Element element) {
  switch (element) {
#define WEEBILL_BITS(name, ...) \
  case Element::name:           \
    return std::integral_constant<size_t, facts(Element::name).bits>();
    WEEBILL_ELEMENTS(WEEBILL_BITS)  // NOLINT(bugprone-branch-clone)
#undef WEEBILL_BITS
    case Element::kNone:
      break;
  }
  return 0;
}

/// A column is an output channel. Offsets and strides count elements. Of two nibbles, the low one comes first.
struct WeightMatrix {
  const void* data;
  Element element;
  /// XORed into integers, since packed bytes are signed and packed nibbles unsigned.
  uint8_t flip;
  size_t first;
  size_t column_stride;
  size_t depth_stride;

  /// The matrix that starts at another of this one's elements.
  WeightMatrix from(size_t column, size_t k = 0) const {
    return {data, element, flip, first + column * column_stride + k * depth_stride, column_stride, depth_stride};
  }

  /// Calls use(read), where read(column, k) gives a float.
  template <class Use>
  void read_floats(Use use) const {
    if (element == Element::kFloat) {
      use([*this](size_t column, size_t k) { return static_cast<const float*>(data)[from(column, k).first]; });
    } else if (element == Element::kBFloat16) {
      use([*this](size_t column, size_t k) {
        return to_float(static_cast<const BFloat16*>(data)[from(column, k).first]);
      });
    } else {
      use([*this](size_t column, size_t k) { return to_float(static_cast<const Half*>(data)[from(column, k).first]); });
    }
  }

  /// Calls use(read), where read(column, k) gives an int, after the flip.
  template <class Use>
  void read_integers(Use use) const {
    const auto* bytes = static_cast<const uint8_t*>(data);
    if (element != Element::kInt4) {
      use([=, *this](size_t column, size_t k) -> int {
        return static_cast<int8_t>(bytes[from(column, k).first] ^ flip);
      });
    } else {
      use([=, *this](size_t column, size_t k) -> int {
        const size_t index = from(column, k).first;
        return (bytes[index / 2] >> (index % 2 * 4) & 15) ^ flip;
      });
    }
  }
};

}  // namespace weebill
