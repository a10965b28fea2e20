// How a GEMM is cut up to suit the caches, the stack and the threads.
#pragma once

#include <cstddef>

#include "base/threads.h"
#include "operators/gemm/gemm.h"
#include "operators/gemm/patches.h"

namespace weebill {

/// What a GEMM may keep on the stack.
inline constexpr size_t kStagedBytes = size_t{32} << 10;
inline constexpr size_t kMaxStagedRows = 256;
inline constexpr size_t kMaxPartialSums = 5120;
inline constexpr size_t kMaxPointedTaps = 64;

/// From the outside in, the loops go over bands of panels, blocks of rows, pieces of the depth, and passes of panels.
/// None of it depends on the threads.
struct GemmBlocking {
  /// Weights that stay in the second-level cache while all the rows go by.
  size_t band_panels;
  /// Rows that stay in a cache, or on the stack, while the band's passes go by.
  size_t block_rows;
  /// Less than the whole depth only if that doesn't fit. The sums then wait on the stack, `partial_stride` apart.
  size_t piece_depth;
  size_t partial_stride = 0;
  /// Weights that stay in the first-level cache while a block's rows go by, or else one panel.
  size_t pass_panels;
  size_t staged_stride;

  GemmBlocking(const Gemm& gemm, const Patches& input);
};

/// How many of a convolution's groups take each tile of rows in turn. They share its table of pointers, which costs
/// more than a narrow group's arithmetic, and the cache lines of its pixels. Their depth is one piece.
size_t groups_abreast(const Gemm& gemm, const Patches& input);

/// A grid of tasks over the rows and the panels of `matrices` GEMMs of one shape. Matrices that go `abreast` stay in
/// one task.
class GemmTasks {
 public:
  GemmTasks(const Threads& threads, const Gemm& gemm, size_t matrices, size_t rows, size_t abreast = 1);

  struct Task {
    Range matrices;
    Range rows;
    Range panels;
  };

  size_t count() const { return matrix_parts_ * row_parts_ * panel_parts_; }
  bool share_weights() const { return row_parts_ > 1; }
  Task operator[](size_t index) const;

 private:
  size_t matrices_;
  size_t rows_;
  size_t tile_rows_;
  size_t panels_;
  size_t matrix_parts_ = 1;
  size_t row_parts_ = 1;
  size_t panel_parts_ = 1;
};

}  // namespace weebill
