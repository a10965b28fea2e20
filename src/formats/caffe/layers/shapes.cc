// The layers that only move elements.
#include "formats/caffe/call.h"
#include "graph/primitives/expand.h"
#include "graph/primitives/transpose.h"

namespace weebill::formats::caffe {
namespace {

int64_t resolved(Tensor x, int64_t axis) {
  size_t place = 0;
  require(graph::resolve_axis(axis, x.rank(), place));
  return static_cast<int64_t>(place);
}

Results concatenation(Call& c) {
  return concatenate(c.inputs, c.integer({"axis", 2}, c.integer({"concat_dim", 1}, 1)));
}

Results slicing(Call& c) {
  const int64_t axis = c.integer({"axis", 3}, c.integer({"slice_dim", 1}, 1));
  const Integers points = c.integers({"slice_point", 2});
  if (points.empty()) return split(c[0], axis, c.layer.tops.size());
  const Tensor bounds = concatenate({c.builder.list({0}), c.builder.list(points), size_of(c[0], axis)});
  const Tensor sizes = slice(bounds, 0, 1) - slice(bounds, 0, 0, -1);
  return split(c[0], axis, c.layer.tops.size(),
               provided(sizes, less(0, sizes), "its slice points don't rise within its axis"));
}

Results crop(Call& c) {
  const Tensor axes = axes_from(c[0], c.integer({"axis", 1}, 2));
  const Integers offsets = c.integers({"offset", 2});
  const Tensor starts = expand(c.builder.list(offsets.empty() ? Integers{0} : offsets), shape_of(axes));
  const Tensor ends = starts + gather(ensure_shape(shape_of(c[1]), rank_of(c[0])), axes);
  const Tensor fits = binary(Elementwise::kLessOrEqual, ends, gather(shape_of(c[0]), axes));
  return slice(c[0], starts, provided(ends, fits, "its crop lies outside its first bottom"), axes);
}

Results flattening(Call& c) {
  const int64_t first = resolved(c[0], c.integer({"axis", 1}, 1));
  const int64_t last = resolved(c[0], c.integer({"end_axis", 2}, -1));
  if (last < first) refuse("its end_axis lies before its axis");
  Integers cuts;
  for (int64_t axis = 1; axis < static_cast<int64_t>(c[0].rank()); ++axis) {
    if (axis <= first || axis > last) cuts.push_back(axis);
  }
  return flatten(c[0], cuts);
}

/// The new sizes take the place of some axes. A size of 0 is that of the axis in its place.
Results reshaping(Call& c) {
  const auto rank = static_cast<int64_t>(c[0].rank());
  const int64_t axis = c.integer({"axis", 2}, 0);
  const int64_t count = c.integer({"num_axes", 3}, -1);
  const int64_t first = axis < 0 ? axis + rank + 1 : axis;
  if (first < 0 || first > rank || count < -1 || count > rank - first)
    refuse("its axes lie outside its bottom's ", rank);
  Integers sizes(first);
  std::ranges::copy(c.message({"shape", 1}).integers({"dim", 1}), std::back_inserter(sizes));
  if (count == -1) return reshape(c[0], c.builder.list(sizes), false);
  return reshape(c[0], concatenate({c.builder.list(sizes), slice(shape_of(c[0]), 0, first + count)}), false);
}

Results permutation(Call& c) {
  Integers order = c.integers({"order", 1});
  for (int64_t axis = 0; axis < static_cast<int64_t>(c[0].rank()); ++axis) {
    if (std::ranges::count(order, axis) == 0) order.push_back(axis);
  }
  return transpose(c[0], order);
}

Results tiling(Call& c) {
  Integers counts(c[0].rank(), 1);
  counts[resolved(c[0], c.integer({"axis", 1}, 1))] = c.integer({"tiles", 2}, 1);
  return apply(graph::kTile, {}, {c[0], c.builder.list(counts)});
}

Results shuffle(Call& c) {
  const int64_t groups = c.integer({"group", 1}, 1);
  if (groups < 1 || groups > INT32_MAX) refuse("its group is ", groups);
  return groups == 1 ? c[0] : apply(graph::kShuffle, {1, static_cast<uint32_t>(groups)}, {c[0]});
}

constexpr Translation kRows[] = {
    {"Concat", concatenation, {"concat_param", 104}, 9, SIZE_MAX},
    {"Crop", crop, {"crop_param", 144}, 0, 2},
    {"Flatten", flattening, {"flatten_param", 135}},
    {"Permute", permutation, {"permute_param", 0}},
    {"Reshape", reshaping, {"reshape_param", 133}},
    {"ShuffleChannel", shuffle, {"shuffle_channel_param", 0}},
    {"Slice", slicing, {"slice_param", 126}, 31},
    {"Split", [](Call& c) -> Results { return Tensors(c.layer.tops.size(), c[0]); }},
    {"Tile", tiling, {"tile_param", 138}},
};

}  // namespace

Translations shape_layers() { return kRows; }

}  // namespace weebill::formats::caffe
