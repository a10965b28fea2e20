// The operands of convolutions and fully connected layers, scaled so that sums of `depth` products are near 1 and
// quantized outputs use their range without saturating.
#pragma once

#include <xnnpack.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "base/arithmetic.h"
#include "bench/support/workload.h"

namespace weebill::bench {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr float kInputScale = 1.0F / 64;
inline constexpr float kOutputScale = 1.0F / 32;

struct GemmOperands {
  /// FP32 or FP16, or integers over their whole range.
  template <class T>
  const T* weights() const {
    if constexpr (std::is_integral_v<T>) return w.input<T>(outputs * depth);
    return w.input<T>(outputs * depth, -amplitude(), amplitude());
  }
  const uint8_t* nibbles() const { return w.input<uint8_t>(outputs * depth / 2); }

  template <class T>
  const T* bias() const {
    return w.input<T>(outputs);
  }

  float scale(int bits = 8) const { return std::ldexp(amplitude(), 1 - bits); }
  const float* channel_scales(int bits = 8) const { return w.input<float>(outputs, scale(bits) / 2, scale(bits)); }

  /// BF16, for each `block` of 4-bit weights.
  const uint16_t* block_scales(size_t block) const {
    const size_t count = outputs * depth / block;
    const auto* scales = w.input<float>(count, scale(4) / 2, scale(4));
    auto* upper_halves = static_cast<uint16_t*>(w.scratch(count * sizeof(uint16_t)));
    for (size_t index = 0; index < count; ++index) upper_halves[index] = bits_as<uint32_t>(scales[index]) >> 16;
    return upper_halves;
  }

  /// For `count` dynamically quantized rows or images.
  const xnn_quantization_params* dynamic_quantization(size_t count) const {
    const size_t padded = count + kXnnpackExtraQuantizations;
    auto* all = static_cast<xnn_quantization_params*>(w.scratch(padded * sizeof(xnn_quantization_params)));
    for (size_t index = 0; index < padded; ++index) {
      // XNNPACK may finish the last row with any of the entries after it.
      const size_t row = lesser(index, count - 1);
      all[index] = {static_cast<int32_t>(row % 7) - 3, kInputScale / static_cast<float>(1 + row % 3)};
    }
    return all;
  }

  float amplitude() const { return std::sqrt(3 / static_cast<float>(depth)); }

  Workload& w;
  size_t outputs;
  size_t depth;
};

/// The element behind a pointer to T in the C API, which passes FP16 as void.
template <class T>
using Stored = std::conditional_t<std::is_void_v<T>, Half, T>;

}  // namespace weebill::bench
