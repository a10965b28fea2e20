#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>

#include "base/checked_size.h"
#include "base/status.h"
#include "microkernels/window_axis.h"
#include "operators/validation.h"

namespace weebill {

/// One axis of a transposed convolution: tap k of input i goes to output i × stride + k × dilation − crop_before.
struct TransposedAxis {
  size_t taps;
  size_t stride;
  size_t dilation;
  size_t crop_before;
  size_t crop_after;
  size_t input = 0;
  size_t output = 0;

  /// The outputs `first`, first + stride and so on, as a convolution.
  struct Phase {
    /// first_taps() if no tap reaches them.
    size_t first_tap;
    /// The inputs that come before the window's first.
    size_t skipped;
    /// It meets the taps from last to first.
    WindowAxis window;
  };

  /// Taps that lie this far apart reach the same outputs.
  size_t period() const { return stride / std::gcd(stride, dilation); }
  size_t first_taps() const { return std::min(period(), taps); }
  size_t taps_from(size_t first_tap) const { return divide_up(taps - first_tap, period()); }
  size_t last_tap(size_t first_tap) const { return first_tap + (taps_from(first_tap) - 1) * period(); }

  /// `name` is "height" or "width".
  [[nodiscard]] Status resize(const char* name, size_t length, size_t adjustment) {
    if (length == 0) return invalid("input_%s is 0, and must be at least 1", name);
    if (adjustment >= stride) {
      return invalid("adjustment_%s is %zu, and must be less than the stride of %zu", name, adjustment, stride);
    }
    const CheckedSize whole = CheckedSize(length - 1) * stride + CheckedSize(taps - 1) * dilation + 1 + adjustment;
    if (!whole.fits()) return invalid("input_%s is %zu, and overflows with the stride of %zu", name, length, stride);
    if (whole.value() <= crop_before + crop_after) {
      return invalid("the padding of %zu and %zu takes the whole output %s of %zu", crop_before, crop_after, name,
                     whole.value());
    }
    input = length;
    output = whole.value() - crop_before - crop_after;
    return kSuccess;
  }

  Phase phase(size_t first) const {
    const size_t outputs = divide_up(output - first, stride);
    const size_t place = first + crop_before;
    for (size_t tap = 0, count = first_taps(); tap < count; ++tap) {
      if (tap * dilation % stride != place % stride) continue;
      const size_t reach = last_tap(tap) * dilation;
      const size_t skipped = std::min(subtract_or_zero(place, reach) / stride, input);
      return {tap,
              skipped % input,
              {input - skipped, outputs, taps_from(tap), 1, dilation / std::gcd(stride, dilation),
               subtract_or_zero(reach, place) / stride}};
    }
    return {first_taps(), 0, {0, outputs, 1, 1, 1, 0}};
  }
};

}  // namespace weebill
