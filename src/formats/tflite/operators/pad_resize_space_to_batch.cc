// With the other operators that move blocks of an image.
#include "builder/tensorflow.h"
#include "formats/tflite/call.h"
#include "graph/primitives/depth_to_space.h"

namespace weebill::formats::tflite {
namespace {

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

Results bilinear(Call& c) {
  const auto& options = c.options<schema::ResizeBilinear>();
  return resize_bilinear(c.in_output_scale(0), c.stored(1), options.aligns_corners(), options.has_half_pixel_centers());
}

Results nearest(Call& c) {
  const auto& options = c.options<schema::ResizeNearestNeighbor>();
  return resize_nearest(c.moved(0), c.stored(1), options.aligns_corners(), options.has_half_pixel_centers());
}

Results mirror_padding(Call& c) {
  return pad(c.moved(0), pads_for_all_axes(c), {},
             c.options<schema::MirrorPad>().is_symmetric() ? graph::Border::kSymmetric : graph::Border::kReflect);
}

template <Tensor (*kMove)(Tensor, const Tensors&, Tensor)>
Results move_batch(Call& c) {
  return kMove(c.moved(0), c.elements(1, c.stored(1).size(0) == 1 ? 1 : 2), c.indices(2));
}

template <class Options>
Tensor move_blocks(const Call& c, const graph::OpWith<graph::BlockAttributes>& op) {
  const int32_t size = c.options<Options>().block_size();
  return size == 1 ? c.moved(0) : apply(op, {static_cast<uint32_t>(size)}, {c.moved(0)});
}

}  // namespace

Translations pad_resize_and_space_to_batch_operators() {
  static constexpr Translation kRows[] = {
      {"BATCH_TO_SPACE_ND", {1, 4}, move_batch<batch_to_space>},
      {"DEPTH_TO_SPACE",
       {1, 2},
       [](Call& c) -> Results { return move_blocks<schema::DepthToSpace>(c, graph::kDepthToSpace); }},
      {"MIRROR_PAD", {1, 3}, mirror_padding},
      {"PAD", {1, 6}, padding},
      {"PADV2", {1, 6}, padding},
      {"RESIZE_BILINEAR", {1, 4}, bilinear},
      {"RESIZE_NEAREST_NEIGHBOR", {1, 4}, nearest},
      {"SPACE_TO_BATCH_ND", {1, 4}, move_batch<space_to_batch>},
      {"SPACE_TO_DEPTH",
       {1, 2},
       [](Call& c) -> Results { return move_blocks<schema::SpaceToDepth>(c, graph::kSpaceToDepth); }},
  };
  return kRows;
}

}  // namespace weebill::formats::tflite
