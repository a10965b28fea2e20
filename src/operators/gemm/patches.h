// The left side of a GEMM, seen through a window. Each output pixel is a row, and its depth is the window's
// taps × the channels. The whole matrix is never written out.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "microkernels/gemm/gemm.h"
#include "microkernels/window_axis.h"

namespace weebill {

/// Distances in bytes.
struct ImageStrides {
  size_t pixel;
  size_t line;
  size_t image;

  static ImageStrides dense(size_t pixel, size_t height, size_t width) {
    return {pixel, width * pixel, height * width * pixel};
  }

  /// Whether all the pixels of all the images are evenly spaced.
  bool are_even(size_t height, size_t width) const { return line == width * pixel && image == height * line; }
};

/// An output pixel.
struct Position {
  size_t image;
  size_t y;
  size_t x;
};

struct Patches {
  static constexpr size_t kMaxShortLines = 16;
  static constexpr size_t kShortLineBytes = 192;
  const std::byte* data;
  size_t images;
  WindowAxis rows;
  WindowAxis columns;
  size_t channels;
  size_t element_bytes;
  ImageStrides strides;
  /// `channels` zeros, where FP32 inputs have padding.
  const std::byte* zeros;

  /// A plain matrix, each of whose rows counts as an image.
  static Patches matrix(size_t rows, size_t depth, size_t element_bytes, size_t row_stride) {
    constexpr WindowAxis kPoint{1, 1, 1, 1, 1, 0};
    return {nullptr, rows, kPoint, kPoint, depth, element_bytes, ImageStrides::dense(row_stride, 1, 1), nullptr};
  }

  size_t count() const { return images * rows.output * columns.output; }
  bool is_matrix() const {
    return rows.is_identity() && columns.is_identity() && strides.are_even(rows.input, columns.input);
  }

  /// Whether the taps of a row of the window lie end to end in memory.
  bool has_whole_lines() const { return columns.dilation == 1 && strides.pixel == channels * element_bytes; }

  /// Whether a row of the window is cheaper to copy than to take tap by tap.
  bool has_short_lines() const {
    return columns.taps > 1 && rows.taps <= kMaxShortLines && channels <= 8 &&
           columns.taps * strides.pixel <= kShortLineBytes;
  }

  Position position(size_t row) const {
    const size_t line = row / columns.output;
    return {line / rows.output, line % rows.output, row % columns.output};
  }

  /// Moves on by `count` rows.
  void advance(Position& pixel, size_t count) const {
    for (pixel.x += count; pixel.x >= columns.output; pixel.x -= columns.output) {
      if (++pixel.y == rows.output) pixel = {pixel.image + 1, 0, pixel.x};
    }
  }

  /// From `data` to a tap of a pixel. It has no meaning for a tap in the padding.
  size_t offset(const Position& pixel, size_t tap_row, size_t tap_column) const {
    return pixel.image * strides.image + rows.input_index(pixel.y, tap_row) * strides.line +
           columns.input_index(pixel.x, tap_column) * strides.pixel;
  }

  /// Fills a table of GemmBlock::inputs with the `taps` of `count` rows from `first`.
  void point_at_taps(Position first, size_t count, Range taps, const std::byte** table) const;

  /// The same with a pointer to each row of the window, for whole and short lines of FP32. Those that reach into the
  /// padding are put together in `spare`, which has kShortLineBytes for each pointer.
  void point_at_lines(Position first, size_t count, const std::byte** table, std::byte* spare) const;

  /// Converts the range `depth` of `count` rows from `first`, which lie in one image, with the kernels' stage(). `job`
  /// gives the target and the flip. Each byte of the padding is `padding`.
  void stage(const GemmKernels& kernels, StageJob job, Position first, size_t count, Range depth,
             uint8_t padding) const;
};

}  // namespace weebill
