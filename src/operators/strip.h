#pragma once

#include <cstddef>

#include "base/arithmetic.h"

namespace weebill {

/// Some lines of one image's output, to be made on the calling thread, apart from the tensors that setup was given.
struct Strip {
  size_t image;
  Range lines;
  /// The first line that is read, and the first that is written.
  const std::byte* input;
  std::byte* output;
  /// A depthwise convolution's input may be a ring: from `wrap_line` lines after the first, they lie `ring_bytes` back.
  size_t wrap_line = 0;
  size_t ring_bytes = 0;
};

}  // namespace weebill
