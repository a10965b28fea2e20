#pragma once

#include <cstddef>

#include "base/status.h"
#include "operators/validation.h"

namespace weebill {

/// The shape that pooling and resizing are given, in the order in which their reshape functions take it.
struct ImageBatch {
  size_t size;
  size_t height;
  size_t width;
  size_t channels;
  size_t input_stride;
  size_t output_stride;

  [[nodiscard]] Status validate_channels() const {
    WEEBILL_TRY(require_nonzero("channels", channels));
    WEEBILL_TRY(require_stride("input_pixel_stride", input_stride, channels));
    return require_stride("output_pixel_stride", output_stride, channels);
  }

  [[nodiscard]] Status validate_sizes(size_t output_height, size_t output_width, size_t element_bytes) const {
    WEEBILL_TRY(require_addressable("the input", {size, height, width, input_stride, element_bytes}));
    return require_addressable("the output", {size, output_height, output_width, output_stride, element_bytes});
  }
};

}  // namespace weebill
