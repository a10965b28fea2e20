#pragma once

#include "backends/reference/formula.h"
#include "operators/window.h"

namespace weebill::backends::reference {

/// Where the windows of a `small` NHWC image's pixels lie on a `large` one.
class Windows {
 public:
  Windows(const Window& window, uint32_t flags, const Shape& large, const Shape& small);

  /// The rows, or the columns, under the window of a pixel of the small images. Padding lies outside the large one.
  Integers rows(size_t pixel) const { return lines(0, pixel / small_[2] % small_[1]); }
  Integers columns(size_t pixel) const { return lines(1, pixel % small_[2]); }
  /// The nearest pixel of the same large image.
  size_t pixel_at(size_t pixel, int64_t row, int64_t column) const;

  /// Calls visit(pixel, tap, pixel under that tap) for each tap that is no padding. Taps are counted row by row.
  template <class Visit>
  void for_each_tap(Visit visit) const {
    for (size_t pixel = 0; pixel < small_.product(0, 3); ++pixel) {
      const Integers across = columns(pixel);
      for (size_t tap = 0; const int64_t row : rows(pixel)) {
        for (const int64_t column : across) {
          if (has_row(row) && has_column(column)) visit(pixel, tap, pixel_at(pixel, row, column));
          ++tap;
        }
      }
    }
  }

  bool has_row(int64_t row) const { return row >= 0 && std::cmp_less(row, large_[1]); }
  bool has_column(int64_t column) const { return column >= 0 && std::cmp_less(column, large_[2]); }

 private:
  struct Axis {
    int64_t taps;
    int64_t stride;
    int64_t dilation;
    int64_t padding;
  };

  Integers lines(size_t axis, size_t index) const;

  Axis axes_[2];  // NOLINT(modernize-use-default-member-init): the values come from arguments.
  Shape large_;
  Shape small_;
};

}  // namespace weebill::backends::reference
