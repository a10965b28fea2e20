// The operators that find indices, or place elements by them.
#include <bit>
#include <cfloat>

#include "builder/indexing.h"
#include "formats/tflite/call.h"

namespace weebill::formats::tflite {
namespace {

using graph::Update;

Results bucketize(Call& c) {
  const auto* given = c.options<schema::Bucketize>().boundaries();
  const std::span<const float> numbers =
      given == nullptr ? std::span<const float>() : std::span(given->data(), given->size());
  if (!std::ranges::is_sorted(numbers)) refuse("its boundaries are not sorted");
  const Tensor x = at_least_fp32(c[0]);
  const Tensor boundaries = cast(c.builder.floats(numbers), x.element());
  // A binary search for how many it has reached.
  Tensor reached = filled(shape_of(x), 0, Element::kInt32);
  for (size_t step = std::bit_floor(numbers.size()); step != 0; step /= 2) {
    const Tensor more = minimum(reached + static_cast<double>(step), static_cast<double>(numbers.size()));
    reached = where(less(x, gather(boundaries, more - 1)), reached, more);
  }
  return reached;
}

Results one_hot_encoding(Call& c) {
  return where(one_hot(c.indices(0), as_list(c[1]), c.options<schema::OneHot>().axis()), as_scalar(c.plain(2)),
               as_scalar(c.plain(3)));
}

Results unique(Call& c) {
  const Tensor x = ensure_rank(c.plain(0), 1);
  const Distinct distinct(expand_dims(x, {1}), false);
  return Tensors{gather(x, distinct.firsts), distinct.groups};
}

Results reverse_each(Call& c) {
  const auto& options = c.options<schema::ReverseSequence>();
  return reverse_sequences(c.plain(0), c[1], options.batch_axis(), options.time_axis());
}

Tensor with_diagonal(Tensor diagonal, Tensor rows, Tensor columns, Operand others) {
  return where(equal(diagonals(rows, columns), 0), expand_dims(with_length(diagonal, -1, rows), {-1}), others);
}

Results matrix_of_diagonal(Call& c) {
  return with_diagonal(c.plain(0), size_of(c.stored(0), -1), size_of(c.stored(0), -1), 0);
}

Results set_diagonal(Call& c) {
  const Tensor x = c.plain(0);
  const Tensor sizes = concatenate({slice(shape_of(x), 0, 0, -2), minimum(size_of(x, -2), size_of(x, -1))});
  return with_diagonal(ensure_shape(c.plain(1), sizes), size_of(x, -2), size_of(x, -1), x);
}

Tensor not_negative(Tensor indices) { return provided(indices, less(-1, indices), "an index is negative"); }

/// Its inputs are the indices, the output's shape, the values and the default.
Results sparse_to_dense(Call& c) {
  const Tensor sizes = c.indices(1);
  const Tensor given = not_negative(c.indices(0));
  const Tensor indices = given.rank() == 2 ? given : expand_dims(flatten(given, {}), {1});
  const Tensor values = expand(c.plain(2), size_of(indices, 0));
  return apply(graph::kScatterNd, {},
               {expand(as_scalar(c.plain(3)), sizes), ensure_size(indices, 1, shape_of(sizes)), values});
}

/// What has a negative index is dropped.
Tensor combine_segments(Tensor x, Tensor segments, Tensor count, Update update) {
  // What an empty segment gives.
  const double highest = x.type().is_real() ? double{FLT_MAX} : INT32_MAX;
  const double start =
      std::array{0.0, 0.0, 1.0, x.type().is_real() ? -highest : INT32_MIN, highest}[static_cast<size_t>(update)];
  const Tensor sizes = concatenate({count + 1, slice(shape_of(x), rank_of(segments), rank_of(x))});
  const Tensor places = where(less(segments, 0), as_scalar(count),
                              provided(segments, less(segments, count), "an index is past its number of segments"));
  return slice(scatter(filled(sizes, start, x.element()), places, x, update), 0, 0, -1);
}

template <Update kUpdate>
Results unsorted_segments(Call& c) {
  return combine_segments(c[0], c.indices(1), as_list(c[2]), kUpdate);
}

Results segment_sum(Call& c) {
  const Tensor segments = not_negative(ensure_rank(c.indices(1), 1));
  return combine_segments(c[0], segments, maximum(reduce(Reduction::kMaximum, segments, {0}), -1) + 1, Update::kAdd);
}

/// A sparse tensor of rows to look up: their numbers, their places, its shape, their weights, and then the table. Its
/// last axis is summed over.
Results sparse_lookup(Call& c) {
  const Tensor table = c[4];
  const Tensor sizes = slice(c.indices(2), 0, 0, -1);
  const Tensor places =
      reduce(Reduction::kSum, not_negative(slice(c.indices(1), 1, 0, -1)) * strides_of(sizes), {1}, false);
  const auto total = [&](Tensor terms) { return combine_segments(terms, places, product_of(sizes), Update::kAdd); };
  const Tensor weights = expand_dims(ensure_shape(c[3], shape_of(places)), {1});
  Tensor y = total(gather(flatten(table, {1}), not_negative(c.indices(0))) * weights);
  // The combiners are the sum, the mean, and the sum over the weights' norm.
  if (const int combiner = c.options<schema::EmbeddingLookupSparse>().combiner(); combiner == 1 || combiner == 2) {
    const Tensor divisors = combiner == 1 ? total(weights) : unary(xnn_unary_square_root, total(weights * weights));
    y = y / where(less(0, total(filled(shape_of(weights), 1, Element::kInt32))), divisors, 1);
  }
  return reshape(y, shape_with(table, 0, sizes));
}

Results coordinates(Call& c) {
  const Tensor x = reinterpret(c.stored(0), {c.stored(0).element()});
  return transpose(coordinates_of(nonzero_places(x), shape_of(x)), {1, 0});
}

}  // namespace

Translations index_operators() {
  static constexpr Translation kRows[] = {
      {"BUCKETIZE", {1, 1}, bucketize},
      {"EMBEDDING_LOOKUP_SPARSE", {1, 1}, sparse_lookup},
      {"MATRIX_DIAG", {1, 1}, matrix_of_diagonal},
      {"MATRIX_SET_DIAG", {1, 1}, set_diagonal},
      {"ONE_HOT", {1, 1}, one_hot_encoding},
      {"REVERSE_SEQUENCE", {1, 1}, reverse_each},
      {"SEGMENT_SUM", {1, 1}, segment_sum},
      {"SPARSE_TO_DENSE", {1, 3}, sparse_to_dense},
      {"UNIQUE", {1, 1}, unique},
      {"UNSORTED_SEGMENT_MAX", {1, 1}, unsorted_segments<Update::kMaximum>},
      {"UNSORTED_SEGMENT_MIN", {1, 1}, unsorted_segments<Update::kMinimum>},
      {"UNSORTED_SEGMENT_PROD", {1, 1}, unsorted_segments<Update::kMultiply>},
      {"UNSORTED_SEGMENT_SUM", {1, 1}, unsorted_segments<Update::kAdd>},
      {"WHERE", {1, 2}, coordinates},
  };
  return kRows;
}

}  // namespace weebill::formats::tflite
