// Interpolation in planes, at places that are found once for all channels.
#pragma once

#include <cstddef>
#include <span>

#include "base/arithmetic.h"
#include "base/compiler.h"

namespace weebill::graph {

template <class Real>
struct WeightedTap {
  size_t offset;
  Real weight;

  /// With a tap along another axis.
  WeightedTap times(const WeightedTap& other) const { return {offset + other.offset, weight * other.weight}; }
  /// One of no weight hides whatever it points to.
  Real of(const Real* plane) const { return weight == 0 ? 0 : weight * plane[offset]; }
};

/// Writes a sum for each `per_sum` taps and each channel. The channels lie `input_stride` and `output_stride` apart.
template <class Real>
void sum_taps(std::span<const WeightedTap<Real>> taps, size_t per_sum, size_t channels, const Real* input,
              size_t input_stride, Real* output, size_t output_stride) {
  const auto sum_channels = [&]<size_t kCount>(size_t first) {
    const Real* const planes = input + first * input_stride;
    Real* target = output + first * output_stride;
    for (const WeightedTap<Real>* own = taps.data(); own != taps.data() + taps.size(); own += per_sum, ++target) {
      Real sums[kCount] = {};
      for (const auto [offset, weight] : std::span(own, per_sum)) {
        if (weight == 0) continue;
        WEEBILL_UNROLL
        for (size_t channel = 0; channel < kCount; ++channel)
          sums[channel] += weight * planes[channel * input_stride + offset];
      }
      WEEBILL_UNROLL
      for (size_t channel = 0; channel < kCount; ++channel) target[channel * output_stride] = sums[channel];
    }
  };
  size_t channel = 0;
  for (; channel + 4 <= channels; channel += 4) sum_channels.template operator()<4>(channel);
  for (; channel < channels; ++channel) sum_channels.template operator()<1>(channel);
}

}  // namespace weebill::graph
