// Kernels that sum a matrix along either axis.
#pragma once

#include <cstddef>

namespace weebill {

/// Adds sums of the `rows` × `columns` matrix at `input`, whose rows are `row_stride` elements apart, to `totals`.
/// Short runs are summed in FP32 or in integers, and runs are combined in FP64. So a long sum loses no more than a
/// short one, and sums of bytes are exact.
using SumKernel = void (*)(size_t rows, size_t columns, const void* input, size_t row_stride, double* totals);

/// `totals` has room for a whole number of these. A column's sum doesn't depend on where a matrix is cut, as long as
/// the cuts are multiples of it.
inline constexpr size_t kSumColumnGroup = 64;

struct Sums {
  SumKernel of_each_row;
  SumKernel of_each_column;
};

/// A set leaves NULL what a lesser set does as well.
struct ReduceKernels {
  Sums f32, f16, qs8, qu8;
  /// output = (totals − offset) × factor.
  void (*finalize)(size_t count, const double* totals, double offset, double factor, float* output);
};

}  // namespace weebill
