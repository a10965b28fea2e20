#include "backends/reference/window.h"

namespace weebill::backends::reference {

Windows::Windows(const Window& window, uint32_t flags, const Shape& large, const Shape& small)
    : axes_{{window.height, window.stride_height, window.dilation_height, window.pad_top},
            {window.width, window.stride_width, window.dilation_width, window.pad_left}},
      large_(large),
      small_(small) {
  if ((flags & XNN_FLAG_TENSORFLOW_SAME_PADDING) == 0) return;
  for (size_t index = 1; Axis & axis : axes_) {
    const int64_t reach = (static_cast<int64_t>(small[index]) - 1) * axis.stride + (axis.taps - 1) * axis.dilation + 1;
    axis.padding = std::max<int64_t>(reach - static_cast<int64_t>(large[index++]), 0) / 2;
  }
}

Integers Windows::lines(size_t axis, size_t index) const {
  const auto [taps, stride, dilation, padding] = axes_[axis];
  Integers result(taps);
  for (int64_t tap = 0; tap < taps; ++tap)
    result[tap] = static_cast<int64_t>(index) * stride + tap * dilation - padding;
  return result;
}

size_t Windows::pixel_at(size_t pixel, int64_t row, int64_t column) const {
  const auto nearest = [](int64_t line, size_t length) { return line < 0 ? 0 : std::min<uint64_t>(line, length - 1); };
  return (pixel / small_[2] / small_[1] * large_[1] + nearest(row, large_[1])) * large_[2] + nearest(column, large_[2]);
}

}  // namespace weebill::backends::reference
