// Operators that work out indices, and then gather or scatter. Indices are INT64.
#pragma once

#include "builder/expressions.h"

namespace weebill::builder {

/// How far apart the neighbours on each axis lie, among the elements of a tensor of these sizes.
Tensor strides_of(Tensor sizes);
/// From a vector of places among those elements to [axes, places].
Tensor coordinates_of(Tensor places, Tensor sizes);
/// Of all the elements.
inline Tensor all_coordinates(Tensor sizes) { return coordinates_of(count_to(product_of(sizes)), sizes); }
/// Where the elements that aren't 0 lie among them all.
Tensor nonzero_places(Tensor x);
/// Each element's column less its row.
Tensor diagonals(Tensor rows, Tensor columns);

/// Puts each of the `updates` into the slice of `x` that its index names on the first axis.
Tensor scatter(Tensor x, Tensor indices, Tensor updates, graph::Update update = graph::Update::kReplace);
/// For consecutive runs of these lengths, the run that each of their elements belongs to.
Tensor runs_of(Tensor lengths);

/// Whether each index is the one at that place on a new `axis` of `depth` elements.
Tensor one_hot(Tensor indices, Tensor depth, int64_t axis);
/// Reverses the first so many steps of each sequence.
Tensor reverse_sequences(Tensor x, Tensor lengths, int64_t batch_axis, int64_t time_axis);

/// The indices that sort a vector, and keep equal elements in their order.
Tensor sorting_order(Tensor vector);
/// The order that undoes another.
Tensor inverse_order(Tensor order);

/// The distinct rows of a matrix. NaN equals NaN.
struct Distinct {
  /// They are sorted, or else in the order in which they first appear.
  Distinct(Tensor rows, bool are_sorted);

  /// Where each first appears, and how often.
  Tensor firsts;
  Tensor counts;
  /// Which of them each row is.
  Tensor groups;
};

}  // namespace weebill::builder
