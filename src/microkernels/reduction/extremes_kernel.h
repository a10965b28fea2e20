#pragma once

#include "microkernels/reduction/extremes.h"
#include "microkernels/simd/defaults.h"

namespace weebill {
namespace {

/// The greatest of the integers that it is shown, and 0.
template <class Simd, class T>
class Greatest {
 public:
  static constexpr size_t kLanes = Simd::kLanes == 1 ? 1 : Simd::kLanes * sizeof(int32_t) / sizeof(T);

  WEEBILL_INLINE void add_register(const void* source) { lanes_ = larger(lanes_, load_unaligned<Lanes>(source)); }
  WEEBILL_INLINE void add_one(const void* source) { one_ = greater(one_, load_unaligned<T>(source)); }
  WEEBILL_INLINE T result() const { return greater(one_, fold(lanes_)); }

 private:
  using Lanes = Vector<T, kLanes>;

  template <class V>
  static WEEBILL_INLINE V larger(V a, V b) {
    return a > b ? a : b;
  }

  template <class V>
  static WEEBILL_INLINE T fold(V lanes) {
    if constexpr (sizeof(V) == sizeof(T)) {
      return lanes;
    } else {
      using Part = Vector<T, sizeof(V) / sizeof(T) / 2>;
      return fold(larger(load_unaligned<Part>(&lanes), load_unaligned<Part>(at(&lanes, sizeof(Part)))));
    }
  }

  Lanes lanes_{};
  T one_ = 0;
};

/// Shows all `count` elements to each of `finders`, some of them twice.
template <class T, class... Finders>
WEEBILL_INLINE void scan(size_t count, const T* input, Finders&... finders) {
  constexpr size_t kLanes = (Finders::kLanes | ...);
  if (count < kLanes) {
    for (size_t i = 0; i < count; ++i) (finders.add_one(input + i), ...);
  } else {
    for (size_t i = 0; i + kLanes < count; i += kLanes) (finders.add_register(input + i), ...);
    (finders.add_register(input + count - kLanes), ...);
  }
}

/// Compares bits, not numbers. As signed integers they are greatest for the most positive value, and as unsigned ones
/// for the most negative, and a NaN lies beyond the infinity of its sign.
template <class Simd, class T, class Bits>
Extremes find_extremes(size_t count, const void* input) {
  Greatest<Simd, std::make_signed_t<Bits>> positive;
  Greatest<Simd, Bits> negative;
  scan(count, at<T>(input), positive, negative);
  const float low = to_float(bits_as<T>(negative.result()));
  return {low > 0 ? 0 : low, to_float(bits_as<T>(positive.result()))};
}

template <class Simd>
constexpr ExtremesKernels extremes_kernels() {
  return {find_extremes<Simd, float, uint32_t>, find_extremes<Simd, Half, uint16_t>};
}

}  // namespace
}  // namespace weebill
