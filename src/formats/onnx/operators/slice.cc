// The operators that cut, join, pad and repeat tensors.
#include "builder/indexing.h"
#include "formats/onnx/operators/operators.h"
#include "graph/primitives/expand.h"

namespace weebill::formats::onnx {
namespace {

Results splitting(Call& c) {
  const int64_t axis = c.integer("axis", 0);
  const size_t parts = c.node.outputs.size();
  const auto count = static_cast<int64_t>(parts);
  if (const int64_t stated = c.integer("num_outputs", count); stated != count)
    refuse("its num_outputs is ", stated, ", and it has ", count, " outputs");
  if (Tensor sizes = c.list("split", 1); sizes && sizes.shape().elements() != 0) {
    sizes = cast(ensure_shape(sizes, c.builder.list({count})), Element::kInt64);
    sizes = provided(sizes, less(-1, sizes), "the size of a part is negative");
    return split(ensure_size(c[0], axis, reduce(Reduction::kSum, sizes, {0})), axis, parts, sizes);
  }
  if (c.find("num_outputs") == nullptr) return split(c[0], axis, parts);
  return split(c[0], axis, parts,
               expand(quotient_up(size_of(c[0], axis), static_cast<double>(count)), c.builder.list({count})));
}

Results padding(Call& c) {
  using enum graph::Border;
  const graph::Border border =
      std::array{kConstant, kReflect, kEdge, kWrap}[c.choice("mode", {"constant", "reflect", "edge", "wrap"})];
  const Tensor value = c.opset < 11 ? Operand(c.real("value", 0)).beside(c[0]) : c[2];
  Tensor x = c[0];
  Tensor pads = c.list(c.opset < 2 && c.find("pads") == nullptr ? "paddings" : "pads", 1);
  // Without axes, it must have amounts for all.
  if (const size_t count = graph::divide_size(pads.shape().elements(), 2); !c[3]) {
    if (count <= kMaxRank) x = ensure_rank(x, count);
    pads = ensure_shape(pads, rank_of(x) * 2);
  }
  return pad(x, pads, value && value.shape().elements() != 0 ? value : Tensor(), border, c[3]);
}

Results crop_or_pad(Call& c) {
  const Tensor axes = c.find("axes") != nullptr ? c.builder.list(c.integers("axes")) : axes_from(c[0], 0);
  const Tensor growth = ensure_shape(cast(c[1], Element::kInt64), shape_of(axes)) - gather(shape_of(c[0]), axes);
  return pad(c[0], concatenate({growth / 2, growth - growth / 2}), {}, graph::Border::kConstant, axes);
}

/// The border is left, top, right and bottom, and the scale a height and a width.
Results crop(Call& c) {
  const Tensor x = ensure_rank(c[0], 4);
  const Tensor border = ensure_shape(c.list("border", 1), c.builder.list({4}));
  const Tensor starts = reverse(slice(border, 0, 0, 2), 0);
  const Tensor scale = c.list("scale", 2);
  return slice(x, starts, scale ? starts + scale : slice(shape_of(x), 0, 2) - reverse(slice(border, 0, 2), 0),
               c.builder.list({2, 3}));
}

Results slicing(Call& c) { return slice(c[0], c.list("starts", 1), c.list("ends", 2), c.list("axes", 3), c[4]); }

/// Before opset 6, it repeats one axis.
Results tile(Call& c) {
  if (c.opset < 6 && c[2])
    c.inputs[1] = scatter(filled(rank_of(c[0]), 1, Element::kInt64), as_list(c[2]), as_list(c[1]));
  return apply(graph::kTile, {}, {c[0], c[1]});
}

Results triangle(Call& c) {
  const Tensor offsets = diagonals(size_of(c[0], -2), size_of(c[0], -1));
  const Operand k = c[1] ? Operand(as_scalar(c[1])) : Operand(0);
  return where(c.flag("upper", true) ? less(offsets, k) : less(k, offsets), 0, c[0]);
}

/// As in PyTorch and ONNX Runtime, an empty list or matrix may stand for nothing, whatever the others' shapes.
Results concatenation(Call& c) {
  Tensors parts = c.inputs;
  std::erase_if(parts, [](Tensor part) {
    const PartialShape shape = part.shape();
    return shape.least_rank() != 0 && std::ranges::max(*shape.ranked()) == 0;
  });
  return concatenate(parts.empty() ? c.inputs : parts, c.integer("axis", c.opset < 4 ? 1 : 0));
}

constexpr Translation kTranslations[] = {
    {"CenterCropPad", crop_or_pad},
    {"Concat", concatenation},
    {"Expand", [](Call& c) -> Results { return expand(c[0], c[1]); }},
    {"Pad", padding},
    {"Slice", slicing},
    {"Split", splitting},
    {"Tile", tile},
    {"Trilu", triangle},
    // These were experimental.
    {"Crop", crop, up_to(9)},
    {"DynamicSlice", slicing, up_to(9)},
};

}  // namespace

Translations slice_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
