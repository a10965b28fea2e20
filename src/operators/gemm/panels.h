#pragma once

#include <cstddef>

#include "base/arithmetic.h"
#include "microkernels/gemm/gemm.h"

namespace weebill {

/// How a matrix's columns are cut into panels: some of one shape, and perhaps a last one that is narrower.
struct Panels {
  TileShape main;
  TileShape last;
  /// Whether those two differ.
  bool is_mixed;
  size_t count;
  size_t columns;

  /// The cut that takes the least time, among the shapes whose group divides `whole_depth`. 0 allows them all.
  static Panels choose(const GemmKernels& kernels, size_t columns, size_t depth, size_t whole_depth);

  const TileShape& shape(size_t panel) const { return panel + 1 == count ? last : main; }

  Range columns_of(Range panels) const {
    return {panels.begin * main.columns, lesser(panels.end * main.columns, columns)};
  }
};

}  // namespace weebill
