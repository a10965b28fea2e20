// Kernels that replace each byte with its entry in a table of 256. The output may be the input.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weebill {

inline constexpr size_t kByteValues = 256;

using LookupKernel = void (*)(size_t count, const uint8_t* input, uint8_t* output, const uint8_t* table);

struct LookupKernels {
  LookupKernel any;
  /// Faster, for a table that clamps signed or unsigned bytes. They read only its entries for the two extremes.
  LookupKernel signed_clamp;
  LookupKernel unsigned_clamp;
};

}  // namespace weebill
