#pragma once

#include <xnnpack.h>

#include <cstddef>

#include "operators/operator.h"

namespace weebill {

/// Axes of a loop nest, innermost first, each with a stride into Tensors tensors.
template <size_t Tensors>
class StridedAxes {
 public:
  struct Axis {
    size_t size = 1;
    size_t strides[Tensors] = {};
  };

  /// Adds an axis outside the others. It is dropped if its size is 1, and merged if it continues the last one.
  void push(const Axis& axis) {
    if (axis.size == 1) return;
    positions_ *= axis.size;
    if (rank_ > 0 && continues(axes_[rank_ - 1], axis)) {
      axes_[rank_ - 1].size *= axis.size;
    } else {
      axes_[rank_++] = axis;
    }
  }

  /// Past the last axis, sizes are 1 and strides are 0.
  const Axis& operator[](size_t index) const { return axes_[index]; }
  size_t positions() const { return positions_; }

  /// Where `position`, counted in the order of the loops, lies in a tensor.
  size_t offset(size_t position, size_t tensor = 0) const {
    size_t sum = 0;
    for (size_t i = 0; position != 0; position /= axes_[i++].size)
      sum += position % axes_[i].size * axes_[i].strides[tensor];
    return sum;
  }

 private:
  static bool continues(const Axis& inner, const Axis& outer) {
    for (size_t t = 0; t < Tensors; ++t) {
      if (outer.strides[t] != inner.strides[t] * inner.size) return false;
    }
    return true;
  }

  Axis axes_[kMaxRank];
  size_t rank_ = 0;
  size_t positions_ = 1;
};

/// Checks the arguments num_`name`_dims and `name`_shape.
[[nodiscard]] inline Status require_dims(const char* name, size_t rank, const size_t* shape, size_t max_rank) {
  if (rank > max_rank) {
    return fail(xnn_status_unsupported_parameter, "num_%s_dims is %zu, above the limit of %zu", name, rank, max_rank);
  }
  return rank == 0 || shape != nullptr ? kSuccess : invalid("%s_shape is NULL", name);
}

}  // namespace weebill
