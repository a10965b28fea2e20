// The operators that shape and move tensors. They work on the stored numbers.
#include "formats/tflite/call.h"
#include "graph/primitives/depth_to_space.h"
#include "graph/primitives/expand.h"
#include "graph/primitives/gather.h"
#include "graph/primitives/reshape.h"

namespace weebill::formats::tflite {
namespace {

Tensor wide(Tensor indices) { return cast(indices, Element::kInt64); }

/// The inputs in the output's type.
Tensors as_output(const Call& c) {
  Tensors parts;
  for (const Tensor input : c.inputs) parts.push_back(convert(input, c.output_types[0]));
  return parts;
}

Results concatenation(Call& c) { return concatenate(as_output(c), c.fused<schema::Concatenation>().axis()); }

Results pack(Call& c) {
  const int64_t axis = c.options<schema::Pack>().axis();
  Tensors parts = as_output(c);
  for (Tensor& part : parts) part = expand_dims(part, {axis});
  return concatenate(parts, axis);
}

Results unpack(Call& c) {
  const int64_t axis = c.options<schema::Unpack>().axis();
  Tensors parts = split(c.stored(0), axis, c.output_types.size());
  for (Tensor& part : parts) part = squeeze(part, {axis});
  return parts;
}

/// A size of −1 is the rest.
Results split_by_sizes(Call& c) {
  const int64_t axis = c.constants(2, 1)[0];
  const Tensor sizes = wide(c.stored(1));
  const Tensor rest = size_of(c.stored(0), axis) - reduce(Reduction::kSum, maximum(sizes, 0), {0});
  return split(c.stored(0), axis, c.output_types.size(), where(less(sizes, 0), rest, sizes));
}

Results reshaping(Call& c) {
  if (c.stored(1) && c.stored(1).shape().has_rank(1)) return reshape(c.stored(0), c.stored(1));
  const Integers sizes = integers_in(c.options<schema::Reshape>().new_shape());
  // Old converters wrote a scalar's shape as [0].
  return reshape(c.stored(0), c.builder.list(sizes == Integers{0} ? Integers() : sizes));
}

/// From a pair for each axis to all the firsts, then all the seconds.
Tensor pads_of(Tensor pairs) { return reshape(transpose(pairs, {1, 0}), Integers{-1}); }

Results padding(Call& c) { return pad(c[0], pads_of(c.stored(1)), c[2]); }

Results mirror_padding(Call& c) {
  return pad(c.stored(0), pads_of(c.stored(1)), {},
             c.options<schema::MirrorPad>().is_symmetric() ? graph::Border::kSymmetric : graph::Border::kReflect);
}

Results slicing(Call& c) {
  const Tensor starts = wide(c.stored(1));
  const Tensor sizes = wide(c.stored(2));
  return slice(c.stored(0), starts, where(less(sizes, 0), c.builder.list({INT64_MAX}), starts + sizes));
}

Results strided_slicing(Call& c) {
  const auto& options = c.options<schema::StridedSlice>();
  const int64_t count = c.stored(1).size(0);
  if (count > static_cast<int64_t>(kMaxRank)) unsupported("it slices more axes than the limit of ", kMaxRank);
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
  Tensor x = expand_dims(c.stored(0), new_axes);
  if (entries.empty()) return x;
  const auto listed = [&](size_t input) {
    return apply(graph::kGather, {0, 0}, {wide(c.stored(input)), c.builder.list(entries)});
  };
  const auto mask = [&](size_t index) { return cast(c.builder.list(masks[index]), Element::kBool); };
  const Tensor highest = c.builder.list({INT64_MAX});
  const Tensor lowest = c.builder.list({INT64_MIN});
  const Tensor steps = where(mask(2), 1, listed(3));
  const Tensor starts = where(mask(0), where(less(steps, 0), highest, lowest), listed(1));
  const Tensor ends =
      where(mask(1), where(less(steps, 0), lowest, highest), options.is_offset() ? listed(1) + listed(2) : listed(2));
  const Tensor after_start = where(mask(0), 1, where(equal(starts, -1), highest, starts + 1));
  x = slice(x, starts, where(mask(2), after_start, ends), c.builder.list(axes), steps);
  return shrunk_axes.empty() ? x : squeeze(x, shrunk_axes);
}

Results reversal(Call& c) {
  Tensor x = c.stored(0);
  for (const int64_t axis : c.constants(1, kUnknown)) x = slice(x, axis, -1, INT64_MIN, -1);
  return x;
}

Results gather(Call& c) {
  const auto& options = c.options<schema::Gather>();
  const int64_t batch =
      options.batch_dims() + (options.batch_dims() < 0 ? static_cast<int64_t>(c.stored(1).rank()) : 0);
  return apply(graph::kGather, {options.axis(), batch},
               {c.stored(0).type().is_movable() ? c.stored(0) : c[0], c.stored(1)});
}

Results scatter(Call& c) {
  return apply(graph::kScatterNd, graph::Update::kAdd,
               {expand(Operand(0).beside(c[1]), c.stored(2)), c.stored(0), c[1]});
}

/// The blocks of one or two spatial axes, and their pairs of paddings or crops with those of the other axes added.
struct Blocks {
  Tensor height;
  Tensor width;
  Tensor pads;
  bool is_line;

  explicit Blocks(const Call& c) : is_line(c.stored(1).size(0) == 1) {
    const Integers sizes = c.constants(1, is_line ? 1 : 2);
    height = c.builder.list({sizes[0]});
    width = c.builder.list({is_line ? 1 : sizes[1]});
    pads = pads_of(pad(wide(c.stored(2)), 0, 1, is_line ? 2 : 1));
  }

  Tensor as_image(Tensor x) const { return is_line ? expand_dims(x, {2}) : x; }
  Tensor as_given(Tensor x) const { return is_line ? squeeze(x, {2}) : x; }
};

Results space_to_batch(Call& c) {
  const Blocks b(c);
  const Tensor x = pad(b.as_image(c.stored(0)), b.pads);
  const Tensor blocks = reshape(x, concatenate({size_of(x, 0), size_of(x, 1) / b.height, b.height,
                                                size_of(x, 2) / b.width, b.width, size_of(x, 3)}));
  return b.as_given(flatten(transpose(blocks, {2, 4, 0, 1, 3, 5}), {3, 4, 5}));
}

Results batch_to_space(Call& c) {
  const Blocks b(c);
  const Tensor x = b.as_image(c.stored(0));
  const Tensor blocks = reshape(x, concatenate({b.height, b.width, size_of(x, 0) / (b.height * b.width), size_of(x, 1),
                                                size_of(x, 2), size_of(x, 3)}));
  return b.as_given(pad(flatten(transpose(blocks, {2, 3, 0, 4, 1, 5}), {1, 3, 5}), 0 - b.pads));
}

template <class Options>
Tensor move_blocks(const Call& c, const graph::OpWith<graph::BlockAttributes>& op) {
  const int32_t size = c.options<Options>().block_size();
  return size == 1 ? Operand(c.stored(0)).tensor : apply(op, {static_cast<uint32_t>(size)}, {c.stored(0)});
}

constexpr Translation kTranslations[] = {
    {"BATCH_TO_SPACE_ND", batch_to_space},
    {"BROADCAST_TO", [](Call& c) -> Results { return expand(c.stored(0), c.stored(1)); }},
    {"CONCATENATION", concatenation},
    {"DEPTH_TO_SPACE", [](Call& c) -> Results { return move_blocks<schema::DepthToSpace>(c, graph::kDepthToSpace); }},
    {"EXPAND_DIMS", [](Call& c) -> Results { return apply(graph::kExpandDims, {}, {c.stored(0), c.stored(1)}); }},
    {"FILL", [](Call& c) -> Results { return expand(c.stored(1), c.stored(0)); }},
    {"GATHER", gather},
    {"GATHER_ND", [](Call& c) -> Results { return apply(graph::kGatherNd, {0, 0}, {c.stored(0), c.stored(1)}); }},
    {"MIRROR_PAD", mirror_padding},
    {"PACK", pack},
    {"PAD", padding},
    {"PADV2", padding},
    {"RANK", [](Call& c) -> Results { return squeeze(shape_of(shape_of(c.stored(0))), {0}); }},
    {"RESHAPE", reshaping},
    {"REVERSE_V2", reversal},
    {"SCATTER_ND", scatter},
    {"SHAPE", [](Call& c) -> Results { return shape_of(c.stored(0)); }},
    {"SLICE", slicing},
    {"SPACE_TO_BATCH_ND", space_to_batch},
    {"SPACE_TO_DEPTH", [](Call& c) -> Results { return move_blocks<schema::SpaceToDepth>(c, graph::kSpaceToDepth); }},
    {"SPLIT", [](Call& c) -> Results { return split(c.stored(1), c.constants(0, 1)[0], c.output_types.size()); }},
    {"SPLIT_V", split_by_sizes},
    {"SQUEEZE",
     [](Call& c) -> Results { return squeeze(c.stored(0), integers_in(c.options<schema::Squeeze>().axes())); }},
    {"STRIDED_SLICE", strided_slicing},
    {"TILE", [](Call& c) -> Results { return apply(graph::kTile, {}, {c.stored(0), c.stored(1)}); }},
    {"TRANSPOSE",
     [](Call& c) -> Results {
       return transpose(c.stored(0).type().is_movable() ? c.stored(0) : c[0], c.constants(1, kUnknown));
     }},
    {"UNPACK", unpack},
};

}  // namespace

std::span<const Translation> tensor_translations() { return kTranslations; }

}  // namespace weebill::formats::tflite
