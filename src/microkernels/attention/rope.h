// Rotary position embedding.
#pragma once

#include <cstddef>

namespace weebill {

/// Multiplies each of a token's `heads` by its `weights`, as complex numbers. A head and the weights each hold `pairs`
/// real parts and then as many imaginary ones. The output may be the input.
using RopeKernel = void (*)(size_t heads, size_t pairs, const void* input, const void* weights, void* output);

struct RopeKernels {
  RopeKernel f32;
  RopeKernel f16;
};

}  // namespace weebill
