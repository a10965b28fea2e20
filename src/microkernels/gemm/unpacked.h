// FP32 products that read both operands where they lie, for matrices that are used too briefly to be worth packing.
#pragma once

#include <cstddef>

#include "microkernels/prefetch.h"

namespace weebill {

/// output[row][column] = Σ a[row][k] × b[k][column]. Strides count elements, and any size may be 0. An output's bits
/// don't depend on the others that a call has.
struct UnpackedProduct {
  size_t rows;
  size_t depth;
  size_t columns;

  const float* a;
  size_t a_row_stride;
  size_t a_depth_stride;
  const float* b;
  size_t b_stride;
  float* output;
  size_t output_row_stride;
  size_t output_column_stride = 1;

  /// For by_rows: whether each sum starts from the output, times its column's factor if there are any.
  bool accumulates = false;
  const float* factors = nullptr;

  /// A step for each line of b.
  Prefetch prefetch = {};
};

struct UnpackedKernels {
  /// b is [depth][columns], and the output's columns are adjacent. It sums in order of k.
  void (*by_rows)(const UnpackedProduct& product);
  /// b is [columns][depth], and a's elements are adjacent.
  void (*by_columns)(const UnpackedProduct& product);
};

}  // namespace weebill
