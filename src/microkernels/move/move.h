// Kernels that move bytes and compute nothing. All strides are in bytes.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weebill {

struct MoveAxis {
  size_t count;
  size_t input_stride;
  size_t output_stride;
};

/// Elements on three axes. No count is 0, and no two elements go to the same place.
struct MoveBlock {
  MoveAxis planes;
  MoveAxis rows;
  MoveAxis columns;
  size_t element_bytes;
};

/// An output row is `before` bytes of fill, `copied` bytes of input and `after` bytes of fill.
struct PaddedRow {
  size_t before;
  size_t copied;
  size_t after;
  /// An element of 1, 2 or 4 bytes, repeated. The three lengths are whole elements.
  uint32_t fill;
};

using MoveKernel = void (*)(const MoveBlock& block, const void* input, void* output);

struct MoveKernels {
  /// Takes any block. The output is apart from the input, or each element stays where it is.
  MoveKernel copy;
  /// As copy, for elements of 1, 2, 4 or 8 bytes whose rows are adjacent in the input and whose columns are adjacent in
  /// the output.
  MoveKernel transpose;
  /// Rows follow each other without gaps, in the input and in the output.
  void (*pad)(const PaddedRow& row, size_t rows, const void* input, void* output);
};

/// The block for MoveKernels::transpose that turns a `height` × `width` matrix into a `width` × `height` one. Each
/// stride is the distance between that matrix's rows.
static constexpr MoveBlock matrix_transpose(size_t height, size_t width, size_t input_stride, size_t output_stride,
                                            size_t element_bytes) {
  return {{1, 0, 0}, {width, element_bytes, output_stride}, {height, input_stride, element_bytes}, element_bytes};
}

}  // namespace weebill
