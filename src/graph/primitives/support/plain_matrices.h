#pragma once

#include <cstddef>

#include "base/threads.h"
#include "common/element.h"
#include "graph/shape.h"

namespace weebill::graph {

/// Products of batches of matrices of FP64, or of plain integers, which wrap round. They need no memory but their
/// output.
struct PlainMatrices {
  Element element;
  Shape a_batch;
  Shape b_batch;
  size_t rows;
  size_t depth;
  size_t columns;
  /// Whether each B is [columns, depth].
  bool transposes_b;

  /// The batches broadcast.
  void multiply(const void* a, const void* b, void* output, const Threads& threads) const;
};

}  // namespace weebill::graph
