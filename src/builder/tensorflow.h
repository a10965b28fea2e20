// The operators that TensorFlow defines, and TFLite after it. Images are NHWC, and lists are INT64.
#pragma once

#include "builder/expressions.h"

namespace weebill::builder {

/// A size of −1 takes the rest of its axis.
Tensor slice_by_sizes(Tensor x, Tensor starts, Tensor sizes);

/// A bit for each entry of the lists.
struct SliceMasks {
  int64_t begin;
  int64_t end;
  int64_t ellipsis;
  int64_t new_axis;
  int64_t shrink_axis;
  /// Whether the ends count from the starts.
  bool is_offset = false;
};

Tensor slice_strided(Tensor x, Tensor begins, Tensor given_ends, Tensor strides, const SliceMasks& options);
Tensor reverse_along(Tensor x, Tensor axes);

/// From a pair for each axis to all the first ones and then all the second ones.
inline Tensor pads_of(Tensor pairs) { return reshape(transpose(pairs, {1, 0}), Integers{-1}); }

/// `sizes` are the block's on one or two axes, each a list of one. `pairs` are their paddings or crops.
Tensor space_to_batch(Tensor x, const Tensors& sizes, Tensor pairs);
Tensor batch_to_space(Tensor x, const Tensors& sizes, Tensor pairs);

Tensor resize_bilinear(Tensor x, Tensor sizes, bool aligns_corners, bool has_half_pixels);
Tensor resize_nearest(Tensor x, Tensor sizes, bool aligns_corners, bool has_half_pixels);

/// Nothing is broadcast, except a condition that is a scalar, or a vector along the first axis.
Tensor select_rows(Tensor condition, Tensor a, Tensor b);

/// Rounds to the steps of a range, which is first nudged so that 0 is one of them.
Tensor fake_quantize(Tensor x, Tensor low, Tensor high, int64_t bits, bool is_narrow);

}  // namespace weebill::builder
