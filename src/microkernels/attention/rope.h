// Rotary position embedding.
#pragma once

#include <cstddef>

namespace weebill {

/// For the first half of a head, and for the second. Each has an element for every pair.
struct RopeWeights {
  const void* cosines[2];
  const void* sines[2];
};

/// Rotates each of `heads`, which hold `pairs` real parts and then as many imaginary ones. The output may be the input.
using RopeKernel = void (*)(size_t heads, size_t pairs, const void* input, const RopeWeights& weights, void* output);

/// From cosines that are followed by their sines, `half_bytes` on.
static inline RopeWeights joined_weights(const void* cosines, size_t half_bytes) {
  const void* const sines = static_cast<const char*>(cosines) + half_bytes;
  return {{cosines, cosines}, {sines, sines}};
}

struct RopeKernels {
  RopeKernel f32;
  RopeKernel f16;
};

}  // namespace weebill
