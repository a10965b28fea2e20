// Rotary position embedding over the vector traits. See rope.h for the contract.
#pragma once

#include "microkernels/attention/rope.h"
#include "microkernels/simd/defaults.h"
#include "microkernels/simd/scalar.h"

namespace weebill {
namespace {

template <class Simd, class T>
void rotate_heads(size_t heads, size_t pairs, const void* input, const void* weights, void* output) {
  const T* cosines = at<T>(weights);
  const T* sines = cosines + pairs;
  for (size_t head = 0; head < heads; ++head) {
    const T* source = at<T>(input) + head * 2 * pairs;
    T* target = at<T>(output) + head * 2 * pairs;
    for_each_vector<Simd>(pairs, [&](size_t i, auto lanes) WEEBILL_INLINE_LAMBDA {
      const auto real = lanes.load(source + i);
      const auto imaginary = lanes.load(source + pairs + i);
      const auto cosine = lanes.load(cosines + i);
      const auto sine = lanes.load(sines + i);
      lanes.store(target + i, Simd::fma(real, cosine, -(imaginary * sine)));
      lanes.store(target + pairs + i, Simd::fma(real, sine, imaginary * cosine));
    });
  }
}

template <class Simd>
constexpr RopeKernels rope_kernels() {
  return {rotate_heads<Simd, float>, rotate_heads<HalfSimd<Simd>, Half>};
}

}  // namespace
}  // namespace weebill
