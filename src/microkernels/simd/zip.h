#pragma once

#include <utility>

#include "microkernels/simd/defaults.h"

namespace weebill {
namespace {

/// Every set shuffles fastest within this many bytes.
constexpr size_t kPieceBytes = 16;

/// Alternates the Units of a and b, taken from the low or the high half of each piece.
template <class Unit, bool High, class V>
WEEBILL_INLINE V zip(V a, V b) {
  constexpr size_t kUnits = sizeof(V) / sizeof(Unit);
  constexpr size_t kRun = lesser(kPieceBytes, sizeof(V)) / sizeof(Unit);
  using Units = Vector<Unit, kUnits>;
  return [&]<size_t... I>(std::index_sequence<I...>) WEEBILL_INLINE_LAMBDA {
    return bits_as<V>(__builtin_shufflevector(bits_as<Units>(a), bits_as<Units>(b),
                                              I / kRun * kRun + High * kRun / 2 + I % kRun / 2 + I % 2 * kUnits...));
  }(std::make_index_sequence<kUnits>());
}

}  // namespace
}  // namespace weebill
