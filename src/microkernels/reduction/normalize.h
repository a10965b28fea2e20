// Layer and RMS normalization.
#pragma once

#include <cstddef>

namespace weebill {

struct Normalization {
  float epsilon;
  /// Whether the row's mean is taken off first.
  bool centres;
  /// One for each element of a row, or NULL.
  const float* scales;
  const float* shifts;
};

/// output = x / sqrt(mean(x²) + epsilon) × scale + shift, where x is a row of at least one element. It may work in
/// place.
struct NormalizeKernels {
  void (*f32)(size_t count, const float* input, float* output, const Normalization& normalization);
};

}  // namespace weebill
