#include "builder/indexing.h"

#include "builder/control_flow.h"
#include "graph/primitives/top_k.h"

namespace weebill::builder {
namespace {

/// By the last column first, so that the first decides.
Tensor sorting_order_of_rows(Tensor rows) {
  if (rows.shape().size(1) == 1) return sorting_order(squeeze(rows, {1}));
  return repeat(size_of(rows, 1), {}, {count_to(size_of(rows, 0))}, [&](Tensor number, const Tensors& order) {
    return Iteration{{gather(order[0], sorting_order(gather(gather(rows, -1 - number, 1), order[0])))}};
  })[0];
}

}  // namespace

Tensor strides_of(Tensor sizes) {
  return cumulative_sum(sizes, 0, {true, true, graph::CumulativeSumAttributes::Operation::kMultiply});
}

Tensor coordinates_of(Tensor places, Tensor sizes) {
  return places / expand_dims(strides_of(sizes), {1}) % expand_dims(sizes, {1});
}

Tensor nonzero_places(Tensor x) {
  const Tensor is_set = cast(flatten(x, {}), Element::kBool);
  const Tensor ones = cast(is_set, Element::kInt64);
  const Tensor count = size_of(is_set, 0);
  // Each element's index goes to its place in the list, and those of the zeros go past its end.
  const Tensor places = where(is_set, cumulative_sum(ones, 0, {true, false}), count);
  const Tensor list = scatter(filled(count + 1, 0, Element::kInt64), places, count_to(count));
  return slice(list, x.builder().list({0}), reduce(Reduction::kSum, ones, {0}));
}

Tensor diagonals(Tensor rows, Tensor columns) { return count_to(columns) - expand_dims(count_to(rows), {1}); }

Tensor scatter(Tensor x, Tensor indices, Tensor updates, graph::Update update) {
  return apply(graph::kScatterNd, update, {x, expand_dims(indices, {-1}), updates});
}

Tensor runs_of(Tensor lengths) {
  const Tensor zeros = filled(reduce(Reduction::kSum, lengths, {0}) + 1, 0, Element::kInt64);
  const Tensor ends = scatter(zeros, cumulative_sum(lengths), lengths * 0 + 1, graph::Update::kAdd);
  return slice(cumulative_sum(ends), 0, 0, -1);
}

Tensor one_hot(Tensor indices, Tensor depth, int64_t axis) {
  const Tensor spread = expand_dims(indices, {axis});
  const Tensor place = indices.builder().list({axis});
  const Tensor later_axes = axis < 0 ? -1 - place : rank_of(indices) - place;
  return equal(spread, reshape(count_to(depth), concatenate({depth, filled(later_axes, 1, Element::kInt64)})));
}

Tensor reverse_sequences(Tensor x, Tensor lengths, int64_t batch_axis, int64_t time_axis) {
  if (batch_axis == time_axis || std::min(batch_axis, time_axis) < 0)
    refuse("its two axes are ", batch_axis, " and ", time_axis);
  const Tensor length = size_of(x, time_axis);
  lengths = ensure_shape(cast(lengths, Element::kInt64), size_of(x, batch_axis));
  lengths = provided(lengths, equal(lengths, minimum(maximum(lengths, 0), length)),
                     "a length is negative, or more than the steps");
  const Tensor steps = along_axis(count_to(length), x, time_axis);
  const Tensor ends = along_axis(lengths, x, batch_axis);
  const Tensor sources = expand(where(less(steps, ends), ends - 1 - steps, steps), shape_of(x));
  return apply(graph::kGatherElements, {time_axis, 0}, {x, sources});
}

Tensor sorting_order(Tensor vector) {
  return vector.builder().add(graph::kTopK, {0, 0, 0}, {vector, size_of(vector, 0)},
                              {vector.type(), {Element::kInt64}})[1];
}

Tensor inverse_order(Tensor order) { return scatter(order, order, count_to(size_of(order, 0))); }

Distinct::Distinct(Tensor rows, bool are_sorted) {
  const Tensor order = sorting_order_of_rows(rows);
  const Tensor places = count_to(size_of(rows, 0));
  const Tensor sorted = gather(rows, order);
  const Tensor before = gather(sorted, places - 1);
  const Tensor differs = less(equal(sorted, before), maximum(equal(sorted, sorted), equal(before, before)));
  const Tensor is_new = maximum(reduce(Reduction::kMaximum, differs, {1}, false), equal(places, 0));
  const Tensor starts = nonzero_places(is_new);
  firsts = gather(order, starts);
  counts = slice(concatenate({starts, size_of(rows, 0)}), 0, 1) - starts;
  groups = scatter(order, order, cumulative_sum(cast(is_new, Element::kInt64)) - 1);
  if (are_sorted) return;
  const Tensor by_appearance = sorting_order(firsts);
  firsts = gather(firsts, by_appearance);
  counts = gather(counts, by_appearance);
  groups = gather(inverse_order(by_appearance), groups);
}

}  // namespace weebill::builder
