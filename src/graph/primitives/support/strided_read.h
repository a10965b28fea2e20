#pragma once

#include "graph/value.h"
#include "operators/move/strided_move.h"

namespace weebill::graph {

/// Writes a dense output from an input that is read at any strides.
class StridedRead final : public StridedMove {
 public:
  /// All count elements.
  Status reshape(RankedValue output, const size_t* strides, size_t offset) {
    WEEBILL_TRY(create(output.type.bytes()));
    const Shape& shape = output.shape;
    MoveAxis axes[kMaxRank];
    for (size_t axis = 0; axis < shape.rank; ++axis)
      axes[axis] = {shape[axis], strides[axis], shape.product(axis + 1, shape.rank)};
    plan({axes, shape.rank}, offset);
    return kSuccess;
  }
};

}  // namespace weebill::graph
