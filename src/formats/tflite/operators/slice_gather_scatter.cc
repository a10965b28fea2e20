#include "builder/tensorflow.h"
#include "formats/tflite/call.h"
#include "graph/primitives/update_cache.h"

namespace weebill::formats::tflite {
namespace {

Results strided_slicing(Call& c) {
  const auto& o = c.options<schema::StridedSlice>();
  return slice_strided(
      c.moved(0), c.indices(1), c.indices(2), c.indices(3),
      {o.begin_mask(), o.end_mask(), o.ellipsis_mask(), o.new_axis_mask(), o.shrink_axis_mask(), o.is_offset()});
}

Results gather(Call& c) {
  const auto& options = c.options<schema::Gather>();
  const int64_t batch =
      options.batch_dims() + (options.batch_dims() < 0 ? static_cast<int64_t>(c.stored(1).rank()) : 0);
  return apply(graph::kGather, {options.axis(), batch}, {c.moved(0), c.wide_indices(1)});
}

Results embedding_lookup(Call& c) {
  const bool gives_reals = c.outputs[0].type().is_float();
  return builder::gather(gives_reals ? c.weights(1, 0) : c.moved(1), ensure_rank(c.stored(0), 1));
}

/// Puts `update` into `x` at `starts`, which count only from `axis` on.
Tensor update_slice(Tensor x, Tensor update, const Tensors& starts, int64_t axis) {
  const auto is_whole = [&](int64_t index) {
    return update.shape().size(index) != kUnknown && update.shape().size(index) == x.shape().size(index);
  };
  while (axis < std::ssize(starts) && is_whole(axis)) ++axis;
  if (axis == std::ssize(starts)) return update;
  const Tensor start = maximum(minimum(starts[axis], size_of(x, axis) - size_of(update, axis)), 0);
  // Where the update is whole along the later axes, nothing reads this.
  const Tensor slab = builder::gather(x, start + count_to(size_of(update, axis)), axis);
  return apply(graph::kUpdateCache, {static_cast<uint8_t>(axis), axis == 0 ? uint8_t{1} : uint8_t{0}},
               {x, update_slice(slab, update, starts, axis + 1), start});
}

Results dynamic_update_slice(Call& c) {
  const size_t rank = c.stored(0).rank();
  const Tensor update = ensure_rank(c.moved(1), rank);
  if (rank == 0) return update;
  const Tensors starts = c.elements(2, rank);
  // The op needs an axis for a batch.
  if (rank == 1) return squeeze(update_slice(expand_dims(c.moved(0), {1}), expand_dims(update, {1}), starts, 0), {1});
  return update_slice(c.moved(0), update, starts, 0);
}

Results scatter(Call& c) {
  const Tensor updates = c.plain(1);
  return apply(graph::kScatterNd, graph::Update::kAdd,
               {expand(Operand(0).beside(updates), c.stored(2)), c.stored(0), updates});
}

}  // namespace

Translations slice_gather_and_scatter_operators() {
  static constexpr Translation kRows[] = {
      {"DYNAMIC_UPDATE_SLICE", {1, 6}, dynamic_update_slice},
      {"EMBEDDING_LOOKUP", {1, 6}, embedding_lookup},
      {"GATHER", {1, 8}, gather},
      {"GATHER_ND",
       {1, 6},
       [](Call& c) -> Results { return apply(graph::kGatherNd, {0, 0}, {c.moved(0), c.wide_indices(1)}); }},
      {"REVERSE_V2", {1, 4}, [](Call& c) -> Results { return reverse_along(c.moved(0), c.indices(1)); }},
      {"SCATTER_ND", {1, 1}, scatter},
      {"SLICE", {1, 8}, [](Call& c) -> Results { return slice_by_sizes(c.moved(0), c.indices(1), c.indices(2)); }},
      {"STRIDED_SLICE", {1, 8}, strided_slicing},
  };
  return kRows;
}

}  // namespace weebill::formats::tflite
