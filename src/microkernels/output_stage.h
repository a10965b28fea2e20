#pragma once

#include <cstdint>

namespace weebill {

/// The last step of a GEMM or a convolution: clamping, and for 8-bit outputs the move to their zero point.
struct OutputStage {
  /// For 8-bit outputs these are relative to the zero point.
  float min;
  float max;

  // Bytes are worked out as unsigned, then XORed with `flip`. Each value is repeated to fill its word, ready to
  // broadcast: twice for the zero point, and four times for the others.
  uint32_t zero_point;
  uint32_t lowest_byte;
  uint32_t highest_byte;
  uint32_t flip;
};

}  // namespace weebill
