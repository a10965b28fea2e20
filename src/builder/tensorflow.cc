#include "builder/tensorflow.h"

#include "graph/primitives/resize.h"

namespace weebill::builder {
namespace {

using Bounds = graph::SliceAttributes::Bounds;
using Resize = graph::ResizeAttributes;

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

/// A block, and its pairs of paddings or crops with those of the other axes added.
struct Blocks {
  bool is_line;
  Tensor height;
  Tensor width;
  Tensor pads;

  Blocks(const Tensors& sizes, Tensor pairs) : is_line(sizes.size() == 1), height(sizes.at(0)) {
    if (sizes.size() > 2) unsupported("its blocks have ", sizes.size(), " axes");
    Builder& builder = pairs.builder();
    width = is_line ? builder.list({1}) : sizes[1];
    pads = pads_of(pad(ensure_shape(pairs, builder.list({std::ssize(sizes), 2})), 0, 1, is_line ? 2 : 1));
  }

  Tensor as_image(Tensor x) const { return is_line ? expand_dims(x, {2}) : x; }
  Tensor as_given(Tensor x) const { return is_line ? squeeze(x, {2}) : x; }
};

}  // namespace

Tensor slice_by_sizes(Tensor x, Tensor starts, Tensor sizes) {
  sizes = ensure_shape(sizes, shape_of(starts));
  return slice(x, starts, where(less(sizes, 0), x.builder().list({INT64_MAX}), starts + sizes), {}, {},
               starts.shape().is_known() ? Bounds::kChecked : Bounds::kPython);
}

Tensor slice_strided(Tensor x, Tensor begins, Tensor given_ends, Tensor strides, const SliceMasks& options) {
  Builder& builder = x.builder();
  const int64_t count = ensure_rank(begins, 1).size(0);
  if (count > static_cast<int64_t>(kMaxRank)) unsupported("it slices more axes than the limit of ", kMaxRank);
  Integers entries;
  Integers axes;
  Integers new_axes;
  Integers shrunk_axes;
  Integers masks[3];
  for (int64_t entry = 0, shift = 0; entry < count; ++entry) {
    const auto has = [&](int64_t mask) { return (mask >> entry & 1) != 0; };
    if (has(options.ellipsis)) {
      shift = count;  // The later entries count from the end.
    } else if (has(options.new_axis)) {
      new_axes.push_back(entry - shift);
    } else {
      entries.push_back(entry);
      axes.push_back(entry - shift);
      if (has(options.shrink_axis)) shrunk_axes.push_back(entry - shift);
      for (size_t index = 0; const int64_t mask : {options.begin, options.end, options.shrink_axis})
        masks[index++].push_back(has(mask) ? 1 : 0);
    }
  }
  x = expand_dims(x, new_axes);
  if (entries.empty()) return x;
  const auto listed = [&](Tensor list) {
    return apply(graph::kGather, {0, 0}, {ensure_shape(list, shape_of(begins)), builder.list(entries)});
  };
  const auto mask = [&](size_t index) { return cast(builder.list(masks[index]), Element::kBool); };
  const Tensor highest = builder.list({INT64_MAX});
  const Tensor lowest = builder.list({INT64_MIN});
  const Tensor steps = where(mask(2), 1, listed(strides));
  const Tensor starts = where(mask(0), where(less(steps, 0), highest, lowest), listed(begins));
  const Tensor ends =
      where(mask(1), where(less(steps, 0), lowest, highest),
            options.is_offset ? ends_of_offsets(x, axes, starts, listed(given_ends), steps) : listed(given_ends));
  const Tensor after_start = where(mask(0), 1, where(equal(starts, -1), highest, starts + 1));
  x = slice(x, starts, where(mask(2), after_start, ends), builder.list(axes), steps, bounds_for(steps));
  return shrunk_axes.empty() ? x : squeeze(x, shrunk_axes);
}

Tensor reverse_along(Tensor x, Tensor axes) {
  axes = reshape(axes, Integers{-1});
  if (axes.shape().elements() == 0) return x;
  const auto for_each_axis = [&](int64_t number) { return expand(x.builder().list({number}), shape_of(axes)); };
  return slice(x, for_each_axis(-1), for_each_axis(INT64_MIN), axes, for_each_axis(-1));
}

Tensor space_to_batch(Tensor x, const Tensors& sizes, Tensor pairs) {
  const Blocks b(sizes, pairs);
  x = pad(b.as_image(x), b.pads);
  const Tensor blocks = reshape(x, concatenate({size_of(x, 0), size_of(x, 1) / b.height, b.height,
                                                size_of(x, 2) / b.width, b.width, size_of(x, 3)}));
  return b.as_given(flatten(transpose(blocks, {2, 4, 0, 1, 3, 5}), {3, 4, 5}));
}

Tensor batch_to_space(Tensor x, const Tensors& sizes, Tensor pairs) {
  const Blocks b(sizes, pairs);
  x = b.as_image(x);
  const Tensor blocks = reshape(x, concatenate({b.height, b.width, size_of(x, 0) / (b.height * b.width), size_of(x, 1),
                                                size_of(x, 2), size_of(x, 3)}));
  return b.as_given(pad(flatten(transpose(blocks, {2, 3, 0, 4, 1, 5}), {1, 3, 5}), 0 - b.pads));
}

Tensor resize_bilinear(Tensor x, Tensor sizes, bool aligns_corners, bool has_half_pixels) {
  using enum Resize::Mapping;
  if (aligns_corners && has_half_pixels) refuse("it can't both align corners and have half-pixel centers");
  const Resize::Mapping mapping = aligns_corners ? kAlignCorners : has_half_pixels ? kHalfPixel : kAsymmetric;
  return apply(graph::kResize, {axis_list({1, 2}), Resize::Filter::kLinear, mapping, Resize::Rounding::kDown},
               {x, {}, {}, sizes});
}

Tensor resize_nearest(Tensor x, Tensor sizes, bool aligns_corners, bool has_half_pixels) {
  using enum Resize::Mapping;
  constexpr Resize::Mapping kMappings[2][2] = {{kFp32Asymmetric, kFp32HalfPixelUp},
                                               {kFp32AlignCorners, kFp32AlignCornersUp}};
  return apply(graph::kResize,
               {axis_list({1, 2}), Resize::Filter::kNearest, kMappings[aligns_corners ? 1 : 0][has_half_pixels ? 1 : 0],
                aligns_corners ? Resize::Rounding::kHalfUp : Resize::Rounding::kDown},
               {x, {}, {}, sizes});
}

Tensor select_rows(Tensor condition, Tensor a, Tensor b) {
  if (a.shape().elements() == 1 && b.shape().elements() == 1) return where(condition, a, b);
  if (condition.rank() != 0) {
    condition = ensure_shape(condition, condition.rank() == 1 ? size_of(a, 0) : shape_of(a));
    while (condition.rank() < a.rank()) condition = expand_dims(condition, {-1});
  }
  return where(condition, a, ensure_shape(b, shape_of(a)));
}

Tensor fake_quantize(Tensor x, Tensor low, Tensor high, int64_t bits, bool is_narrow) {
  if (bits < 1 || bits > 16) refuse("it has ", bits, " bits");
  const auto steps = static_cast<float>((1 << bits) - (is_narrow ? 2 : 1));
  const auto rounded = [](Tensor t) { return unary(xnn_unary_floor, t + 0.5); };
  const Tensor scale = (high - low) / steps;
  const Tensor zero = rounded(clamp((0 - low) / scale, {0, steps}));
  const Tensor lowest = (0 - zero) * scale;
  const Tensor y =
      rounded((minimum(maximum(x, lowest), (steps - zero) * scale) - lowest) * (1 / scale)) * scale + lowest;
  // A range that training never reached is still 0 to 0.
  const Tensor is_empty = equal(scale, 0);
  return reduce(Reduction::kMaximum, is_empty, {}, false, true).number() == 0 ? y : where(is_empty, 0, y);
}

}  // namespace weebill::builder
