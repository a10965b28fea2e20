// With the other operators that move blocks of an image.
#include "formats/tflite/call.h"
#include "graph/primitives/depth_to_space.h"
#include "graph/primitives/resize.h"

namespace weebill::formats::tflite {
namespace {

/// From a pair for each axis to all the firsts, then all the seconds.
Tensor pads_of(Tensor pairs) { return reshape(transpose(pairs, {1, 0}), Integers{-1}); }

Tensor pads_for_all_axes(const Call& c) {
  const PartialShape shape = c.stored(0).shape();
  require_shape("its tensor of paddings", c.stored(1), {shape.has_rank() ? shape.least_rank() : kUnknown, 2});
  return pads_of(c.wide_indices(1));
}

/// The passes find the fast form for bytes in the real numbers.
Results padding(Call& c) {
  const auto operand = [&](size_t index) {
    return c.outputs[0].type().is_quantized_byte() ? real(c.moved(index)) : c.moved(index);
  };
  return pad(operand(0), pads_for_all_axes(c), c.stored(2) ? operand(2) : Tensor());
}

using Resize = graph::ResizeAttributes;

Results resize_bilinear(Call& c) {
  using enum Resize::Mapping;
  const auto& options = c.options<schema::ResizeBilinear>();
  if (options.aligns_corners() && options.has_half_pixel_centers())
    refuse("it can't both align corners and have half-pixel centers");
  const Resize::Mapping mapping = options.aligns_corners()           ? kAlignCorners
                                  : options.has_half_pixel_centers() ? kHalfPixel
                                                                     : kAsymmetric;
  return apply(graph::kResize, {axis_list({1, 2}), Resize::Filter::kLinear, mapping, Resize::Rounding::kDown},
               {c.in_output_scale(0), {}, {}, c.stored(1)});
}

Results resize_nearest(Call& c) {
  using enum Resize::Mapping;
  const auto& options = c.options<schema::ResizeNearestNeighbor>();
  constexpr Resize::Mapping kMappings[2][2] = {{kFp32Asymmetric, kFp32HalfPixelUp},
                                               {kFp32AlignCorners, kFp32AlignCornersUp}};
  return apply(graph::kResize,
               {axis_list({1, 2}), Resize::Filter::kNearest,
                kMappings[options.aligns_corners() ? 1 : 0][options.has_half_pixel_centers() ? 1 : 0],
                options.aligns_corners() ? Resize::Rounding::kHalfUp : Resize::Rounding::kDown},
               {c.moved(0), {}, {}, c.stored(1)});
}

Results mirror_padding(Call& c) {
  return pad(c.moved(0), pads_for_all_axes(c), {},
             c.options<schema::MirrorPad>().is_symmetric() ? graph::Border::kSymmetric : graph::Border::kReflect);
}

/// The blocks of one or two spatial axes, and their pairs of paddings or crops with those of the other axes added.
struct Blocks {
  Tensor height;
  Tensor width;
  Tensor pads;
  bool is_line;

  explicit Blocks(const Call& c) : is_line(c.stored(1).size(0) == 1) {
    const Tensors sizes = c.elements(1, is_line ? 1 : 2);
    require_shape("its tensor of paddings or crops", c.stored(2), {sizes.size(), 2});
    height = sizes[0];
    width = is_line ? c.builder.list({1}) : sizes[1];
    pads = pads_of(pad(c.indices(2), 0, 1, is_line ? 2 : 1));
  }

  Tensor as_image(Tensor x) const { return is_line ? expand_dims(x, {2}) : x; }
  Tensor as_given(Tensor x) const { return is_line ? squeeze(x, {2}) : x; }
};

Results space_to_batch(Call& c) {
  const Blocks b(c);
  const Tensor x = pad(b.as_image(c.moved(0)), b.pads);
  const Tensor blocks = reshape(x, concatenate({size_of(x, 0), size_of(x, 1) / b.height, b.height,
                                                size_of(x, 2) / b.width, b.width, size_of(x, 3)}));
  return b.as_given(flatten(transpose(blocks, {2, 4, 0, 1, 3, 5}), {3, 4, 5}));
}

Results batch_to_space(Call& c) {
  const Blocks b(c);
  const Tensor x = b.as_image(c.moved(0));
  const Tensor blocks = reshape(x, concatenate({b.height, b.width, size_of(x, 0) / (b.height * b.width), size_of(x, 1),
                                                size_of(x, 2), size_of(x, 3)}));
  return b.as_given(pad(flatten(transpose(blocks, {2, 3, 0, 4, 1, 5}), {1, 3, 5}), 0 - b.pads));
}

template <class Options>
Tensor move_blocks(const Call& c, const graph::OpWith<graph::BlockAttributes>& op) {
  const int32_t size = c.options<Options>().block_size();
  return size == 1 ? c.moved(0) : apply(op, {static_cast<uint32_t>(size)}, {c.moved(0)});
}

}  // namespace

Translations pad_resize_and_space_to_batch_operators() {
  static constexpr Translation kRows[] = {
      {"BATCH_TO_SPACE_ND", {1, 4}, batch_to_space},
      {"DEPTH_TO_SPACE",
       {1, 2},
       [](Call& c) -> Results { return move_blocks<schema::DepthToSpace>(c, graph::kDepthToSpace); }},
      {"MIRROR_PAD", {1, 3}, mirror_padding},
      {"PAD", {1, 6}, padding},
      {"PADV2", {1, 6}, padding},
      {"RESIZE_BILINEAR", {1, 4}, resize_bilinear},
      {"RESIZE_NEAREST_NEIGHBOR", {1, 4}, resize_nearest},
      {"SPACE_TO_BATCH_ND", {1, 4}, space_to_batch},
      {"SPACE_TO_DEPTH",
       {1, 2},
       [](Call& c) -> Results { return move_blocks<schema::SpaceToDepth>(c, graph::kSpaceToDepth); }},
  };
  return kRows;
}

}  // namespace weebill::formats::tflite
