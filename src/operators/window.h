// The sliding window of convolution and pooling.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/status.h"
#include "microkernels/window_axis.h"

namespace weebill {

/// The members are in the order in which the C API's create functions take them.
struct Window {
  uint32_t pad_top = 0;
  uint32_t pad_right = 0;
  uint32_t pad_bottom = 0;
  uint32_t pad_left = 0;
  uint32_t height = 1;
  uint32_t width = 1;
  uint32_t stride_height = 1;
  uint32_t stride_width = 1;
  uint32_t dilation_height = 1;
  uint32_t dilation_width = 1;

  size_t taps() const { return size_t{height} * width; }

  /// `flags` may ask for SAME padding, here and below.
  [[nodiscard]] Status validate(uint32_t flags) const;

  /// Slides the window over an image. Refuses an empty image, and a window that doesn't fit the padded one.
  [[nodiscard]] Status slide(uint32_t flags, size_t input_height, size_t input_width, WindowAxis& rows,
                             WindowAxis& columns) const;
};

/// Hands a reshape's output size to a caller who may have passed NULL for either.
inline void report_output_size(size_t height, size_t width, size_t* height_out, size_t* width_out) {
  if (height_out != nullptr) *height_out = height;
  if (width_out != nullptr) *width_out = width;
}

}  // namespace weebill
