#include "formats/tflite/call.h"
#include "graph/primitives/update_cache.h"

namespace weebill::formats::tflite {
namespace {

using Bounds = graph::SliceAttributes::Bounds;

Results slicing(Call& c) {
  const Tensor starts = c.indices(1);
  const Tensor sizes = c.indices(2);
  require_shape("its list of sizes", sizes, starts.shape());
  return slice(c.moved(0), starts, where(less(sizes, 0), c.builder.list({INT64_MAX}), starts + sizes), {}, {},
               starts.shape().is_known() ? Bounds::kChecked : Bounds::kPython);
}

/// The two rules differ only backwards, and every plug-in knows ONNX's.
Bounds bounds_for(Tensor steps) {
  const std::optional<Integers> known = steps.integers();
  return known && std::ranges::min(*known) > 0 ? Bounds::kOnnx : Bounds::kPython;
}

/// An offset counts from the start once that has been placed on its axis.
Tensor ends_of_offsets(Tensor x, const Integers& axes, Tensor starts, Tensor offsets, Tensor steps) {
  Tensors sizes;
  for (const int64_t axis : axes) sizes.push_back(size_of(x, axis));
  const Tensor lengths = concatenate(sizes);
  const Tensor backwards = cast(less(steps, 0), Element::kInt64);
  const Tensor places = where(less(starts, 0), starts + lengths, starts);
  const Tensor ends = minimum(maximum(places, 0 - backwards), lengths - backwards) + offsets;
  return where(less(ends, 0), x.builder().list({INT64_MIN}), ends);
}

Results strided_slicing(Call& c) {
  const auto& options = c.options<schema::StridedSlice>();
  const int64_t count = c.stored(1).size(0);
  if (count > static_cast<int64_t>(kMaxRank)) unsupported("it slices more axes than the limit of ", kMaxRank);
  for (const size_t index : {2, 3}) require_shape("its list of ends or steps", c.stored(index), c.stored(1).shape());
  Integers entries;
  Integers axes;
  Integers new_axes;
  Integers shrunk_axes;
  Integers masks[3];
  for (int64_t entry = 0, shift = 0; entry < count; ++entry) {
    const auto has = [&](int32_t mask) { return (mask >> entry & 1) != 0; };
    if (has(options.ellipsis_mask())) {
      shift = count;  // The later entries count from the end.
    } else if (has(options.new_axis_mask())) {
      new_axes.push_back(entry - shift);
    } else {
      entries.push_back(entry);
      axes.push_back(entry - shift);
      if (has(options.shrink_axis_mask())) shrunk_axes.push_back(entry - shift);
      for (size_t index = 0;
           const int32_t mask : {options.begin_mask(), options.end_mask(), options.shrink_axis_mask()})
        masks[index++].push_back(has(mask) ? 1 : 0);
    }
  }
  Tensor x = expand_dims(c.moved(0), new_axes);
  if (entries.empty()) return x;
  const auto listed = [&](size_t input) {
    return apply(graph::kGather, {0, 0}, {c.indices(input), c.builder.list(entries)});
  };
  const auto mask = [&](size_t index) { return cast(c.builder.list(masks[index]), Element::kBool); };
  const Tensor highest = c.builder.list({INT64_MAX});
  const Tensor lowest = c.builder.list({INT64_MIN});
  const Tensor steps = where(mask(2), 1, listed(3));
  const Tensor starts = where(mask(0), where(less(steps, 0), highest, lowest), listed(1));
  const Tensor ends = where(mask(1), where(less(steps, 0), lowest, highest),
                            options.is_offset() ? ends_of_offsets(x, axes, starts, listed(2), steps) : listed(2));
  const Tensor after_start = where(mask(0), 1, where(equal(starts, -1), highest, starts + 1));
  x = slice(x, starts, where(mask(2), after_start, ends), c.builder.list(axes), steps, bounds_for(steps));
  return shrunk_axes.empty() ? x : squeeze(x, shrunk_axes);
}

Results reversal(Call& c) {
  const Tensor axes = reshape(c.indices(1), Integers{-1});
  if (axes.shape().elements() == 0) return c.moved(0);
  const auto for_each_axis = [&](int64_t number) { return expand(c.builder.list({number}), shape_of(axes)); };
  return slice(c.moved(0), for_each_axis(-1), for_each_axis(INT64_MIN), axes, for_each_axis(-1));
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
      {"REVERSE_V2", {1, 4}, reversal},
      {"SCATTER_ND", {1, 1}, scatter},
      {"SLICE", {1, 8}, slicing},
      {"STRIDED_SLICE", {1, 8}, strided_slicing},
  };
  return kRows;
}

}  // namespace weebill::formats::tflite
