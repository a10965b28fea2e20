#include "operators/window.h"

#include "base/checked_size.h"
#include "operators/validation.h"

namespace weebill {
namespace {

bool wants_same_padding(uint32_t flags) { return (flags & XNN_FLAG_TENSORFLOW_SAME_PADDING) != 0; }

/// Fills in the axis's output length, and for SAME its padding.
Status fit(const char* name, bool same_padding, size_t pad_after, WindowAxis& axis) {
  WEEBILL_TRY(require_nonzero(name, axis.input));
  const CheckedSize reach = CheckedSize(axis.taps - 1) * axis.dilation + 1;
  if (!(reach + axis.input + axis.pad_before + pad_after).fits()) {
    return invalid("%s is %zu, and overflows with the window and the padding", name, axis.input);
  }
  if (same_padding) {
    axis.output = divide_up(axis.input, axis.stride);
    axis.pad_before = subtract_or_zero((axis.output - 1) * axis.stride + reach.value(), axis.input) / 2;
    return kSuccess;
  }
  const size_t padded = axis.pad_before + axis.input + pad_after;
  if (padded < reach.value()) {
    return invalid("%s is %zu, or %zu with padding, and the window of %zu doesn't fit", name, axis.input, padded,
                   reach.value());
  }
  axis.output = (padded - reach.value()) / axis.stride + 1;
  return kSuccess;
}

}  // namespace

Status Window::validate(uint32_t flags) const {
  WEEBILL_TRY(require_nonzero("the window's height", height));
  WEEBILL_TRY(require_nonzero("the window's width", width));
  WEEBILL_TRY(require_nonzero("the stride's height", stride_height));
  WEEBILL_TRY(require_nonzero("the stride's width", stride_width));
  WEEBILL_TRY(require_nonzero("dilation_height", dilation_height));
  WEEBILL_TRY(require_nonzero("dilation_width", dilation_width));
  if (wants_same_padding(flags) && (pad_top | pad_right | pad_bottom | pad_left) != 0) {
    return invalid("XNN_FLAG_TENSORFLOW_SAME_PADDING is set together with explicit padding of %u, %u, %u and %u",
                   pad_top, pad_right, pad_bottom, pad_left);
  }
  return kSuccess;
}

Status Window::slide(uint32_t flags, size_t input_height, size_t input_width, WindowAxis& rows,
                     WindowAxis& columns) const {
  rows = {input_height, 0, height, stride_height, dilation_height, pad_top};
  columns = {input_width, 0, width, stride_width, dilation_width, pad_left};
  WEEBILL_TRY(fit("input_height", wants_same_padding(flags), pad_bottom, rows));
  return fit("input_width", wants_same_padding(flags), pad_right, columns);
}

}  // namespace weebill
