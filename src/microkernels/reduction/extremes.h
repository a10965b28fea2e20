// Kernels that find the range of a row, for dynamic quantization.
#pragma once

#include <cstddef>

namespace weebill {

/// The least and the greatest of some values and 0. If one of them is NaN, so is an end.
struct Extremes {
  float low;
  float high;
};

using ExtremesKernel = Extremes (*)(size_t count, const void* input);

struct ExtremesKernels {
  ExtremesKernel f32, f16;
};

}  // namespace weebill
