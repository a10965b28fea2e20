// Rotary position embedding over the vector traits. See rope.h for the contract.
#pragma once

#include "microkernels/attention/rope.h"
#include "microkernels/simd/defaults.h"
#include "microkernels/simd/scalar.h"

namespace weebill {
namespace {

template <class Simd, class T>
void rotate_heads(size_t heads, size_t pairs, const void* input, const RopeWeights& shared, void* output) {
  const RopeWeights weights = shared;
  for (size_t head = 0; head < heads; ++head) {
    const T* source = at<T>(input) + head * 2 * pairs;
    T* target = at<T>(output) + head * 2 * pairs;
    for_each_vector<Simd>(pairs, [&](size_t i, auto lanes) WEEBILL_INLINE_LAMBDA {
      const auto real = lanes.load(source + i);
      const auto imaginary = lanes.load(source + pairs + i);
      const auto cosine = [&](size_t half)
                              WEEBILL_INLINE_LAMBDA { return lanes.load(at<T>(weights.cosines[half]) + i); };
      const auto sine = [&](size_t half) WEEBILL_INLINE_LAMBDA { return lanes.load(at<T>(weights.sines[half]) + i); };
      lanes.store(target + i, Simd::fma(real, cosine(0), -(imaginary * sine(0))));
      lanes.store(target + pairs + i, Simd::fma(real, sine(1), imaginary * cosine(1)));
    });
  }
}

template <class Simd>
constexpr RopeKernels rope_kernels() {
  return {rotate_heads<Simd, float>, rotate_heads<HalfSimd<Simd>, Half>};
}

}  // namespace
}  // namespace weebill
