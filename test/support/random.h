#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <random>
#include <type_traits>
#include <vector>

#include "base/arithmetic.h"
#include "common/half.h"
#include "test/support/guarded.h"

namespace weebill::test {

/// Seeded, and the same on every standard library, which <random>'s distributions are not.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  /// Both ends included.
  size_t between(size_t low, size_t high) { return low + engine_() % (uint64_t{high} - low + 1); }
  int32_t integer(int32_t low, int32_t high) { return low + static_cast<int32_t>(between(0, high - low)); }
  float real(float low, float high) { return low + (high - low) * (static_cast<float>(engine_() >> 40) * 0x1p-24F); }
  bool one_in(size_t odds) { return between(1, odds) == 1; }
  Edge edge() { return one_in(2) ? Edge::kBegin : Edge::kEnd; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[between(0, choices.size() - 1)];
  }

  template <class T>
  std::vector<T> values(size_t count, float low, float high) {
    std::vector<T> result(count);
    for (T& value : result) {
      if constexpr (std::is_integral_v<T>) {
        value = static_cast<T>(integer(static_cast<int32_t>(low), static_cast<int32_t>(high)));
      } else if constexpr (std::is_same_v<T, BFloat16>) {
        value = to_bfloat16(real(low, high));
      } else {
        value = from_float<T>(real(low, high));
      }
    }
    return result;
  }

  /// Floating-point values from −1 to 1, or integers from their type's whole range.
  template <class T>
  std::vector<T> values(size_t count) {
    if constexpr (std::is_integral_v<T>) {
      std::vector<T> result(count);
      for (T& value : result) value = static_cast<T>(engine_());
      return result;
    } else {
      return values<T>(count, -1, 1);
    }
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace weebill::test
