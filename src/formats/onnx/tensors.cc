// The operators that make, shape and move tensors.
#include <numeric>

#include "formats/onnx/call.h"
#include "graph/primitives/expand.h"
#include "graph/primitives/gather.h"
#include "graph/primitives/range.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/resize.h"
#include "graph/primitives/support/numbers.h"

namespace weebill::formats::onnx {
namespace {

Tensor float_list(Call& c, const std::vector<float>& numbers) {
  const Tensor list = c.builder.blank({Element::kFloat}, {numbers.size()});
  std::ranges::copy(numbers, at<float>(list.value().data));
  return list;
}

Results constant(Call& c) {
  if (const AttributeMessage* value = c.find("value"); value != nullptr && !value->tensors.empty())
    return constant_of(c, value->tensors[0]);
  if (c.find("value_float") != nullptr) return c.builder.scalar(c.real("value_float", 0), Element::kFloat);
  if (c.find("value_int") != nullptr) return squeeze(c.builder.list({c.integer("value_int", 0)}), {0});
  if (c.find("value_ints") != nullptr) return c.builder.list(c.integers("value_ints"));
  if (const AttributeMessage* value = c.find("value_floats")) return float_list(c, value->floats);
  unsupported("only a dense tensor of numbers is supported");
}

Results constant_of_shape(Call& c) {
  const AttributeMessage* value = c.find("value");
  const bool is_given = value != nullptr && !value->tensors.empty();
  return expand(
      is_given ? reshape(constant_of(c, value->tensors[0]), Integers()) : c.builder.scalar(0, Element::kFloat), c[0]);
}

Results shape(Call& c) {
  const int64_t start = c.integer("start", 0);
  const int64_t end = c.integer("end", INT64_MAX);
  return start == 0 && end == INT64_MAX ? shape_of(c[0]) : slice(shape_of(c[0]), 0, start, end);
}

Tensor with_axes(Call& c, const graph::OpWith<graph::AxisList>& op) {
  const Tensor axes = c.list("axes", 1);
  const std::optional<Integers> known = axes ? axes.integers() : Integers();
  return known ? apply(op, axis_list(*known), {c[0]}) : apply(op, {}, {c[0], axes});
}

Results transposition(Call& c) {
  if (c.find("perm") != nullptr) return transpose(c[0], c.integers("perm"));
  Integers order(c[0].rank());
  std::iota(order.rbegin(), order.rend(), 0);
  return transpose(c[0], order);
}

Results splitting(Call& c) {
  const int64_t axis = c.integer("axis", 0);
  const size_t parts = c.node.outputs.size();
  const bool may_be_uneven = c.find("num_outputs") != nullptr;
  if (const Tensor sizes = c.list("split", 1); sizes && sizes.shape().elements() != 0)
    return split(c[0], axis, parts, sizes);
  if (!may_be_uneven) return split(c[0], axis, parts);
  const auto count = static_cast<int64_t>(parts);
  return split(c[0], axis, parts,
               expand((size_of(c[0], axis) + static_cast<double>(count - 1)) / static_cast<double>(count),
                      c.builder.list({count})));
}

Results padding(Call& c) {
  using enum graph::Border;
  const graph::Border border =
      std::array{kConstant, kReflect, kEdge, kWrap}[c.choice("mode", {"constant", "reflect", "edge", "wrap"})];
  const Tensor value = c.opset < 11 ? Operand(c.real("value", 0)).beside(c[0]) : c[2];
  return pad(c[0], c.list("pads", 1), value && value.shape().elements() != 0 ? value : Tensor(), border, c[3]);
}

int64_t block_size(Call& c) {
  const int64_t size = c.integer("blocksize", 0);
  if (size < 1 || size > INT32_MAX) refuse("its blocksize is ", size);
  return size;
}

Results depth_to_space(Call& c) {
  const Tensor block = c.builder.list({block_size(c)});
  const Tensor x = c[0];
  const Tensor channels = size_of(x, 1) / (block * block);
  const bool has_blocks_first = c.choice("mode", {"DCR", "CRD"}) == 0;
  const Tensor middle =
      has_blocks_first ? concatenate({block, block, channels}) : concatenate({channels, block, block});
  const Tensor blocks = reshape(x, concatenate({size_of(x, 0), middle, size_of(x, 2), size_of(x, 3)}));
  return flatten(transpose(blocks, has_blocks_first ? Integers{0, 3, 4, 1, 5, 2} : Integers{0, 1, 4, 2, 5, 3}),
                 {1, 2, 4});
}

Results space_to_depth(Call& c) {
  const Tensor block = c.builder.list({block_size(c)});
  const Tensor x = c[0];
  const Tensor blocks = reshape(
      x, concatenate({size_of(x, 0), size_of(x, 1), size_of(x, 2) / block, block, size_of(x, 3) / block, block}));
  return flatten(transpose(blocks, c.choice("mode", {"DCR", "CRD"}) == 0 ? Integers{0, 3, 5, 1, 2, 4}
                                                                         : Integers{0, 1, 3, 5, 2, 4}),
                 {1, 4, 5});
}

Results triangle(Call& c) {
  const Tensor diagonals = count_to(size_of(c[0], -1)) - expand_dims(count_to(size_of(c[0], -2)), {1});
  const Operand k = c[1] ? Operand(c[1]) : Operand(0);
  return where(c.flag("upper", true) ? less(diagonals, k) : less(k, diagonals), 0, c[0]);
}

Results range(Call& c) {
  c.ignore({"stash_type"});
  return apply(graph::kRange, {}, {c[0], c[1], c[2]});
}

Results scatter(Call& c) {
  constexpr size_t kMean = 5;
  const size_t reduction = c.choice("reduction", {"none", "add", "mul", "max", "min", "mean"});
  if (reduction != kMean) return apply(graph::kScatterNd, static_cast<graph::Update>(reduction), {c[0], c[1], c[2]});
  const Element wide = c[0].type().is_float() ? Element::kFloat : Element::kInt64;
  const auto sum = [&](Tensor data, Tensor updates) {
    return apply(graph::kScatterNd, graph::Update::kAdd, {data, c[1], updates});
  };
  const auto ones = [&](Tensor like) { return expand(c.builder.scalar(1, wide), shape_of(like)); };
  const Elementwise divide = wide == Element::kFloat ? Elementwise::kDivide : Elementwise::kFloorDivide;
  return cast(binary(divide, sum(cast(c[0], wide), cast(c[2], wide)), sum(ones(c[0]), ones(c[2]))), c[0].element());
}

Results resize(Call& c) {
  using Attributes = graph::ResizeAttributes;
  const bool is_old = c.opset < 11 || c.node.type == "Upsample";
  const size_t filter = c.choice("mode", {"nearest", "linear", "cubic", "bilinear"});
  Attributes a{axis_list(c.integers("axes")), static_cast<Attributes::Filter>(filter == 3 ? 1 : filter),
               Attributes::Mapping::kAsymmetric, Attributes::Rounding::kDown};
  Tensors inputs = {c[0], {}, c[1], {}};
  if (const AttributeMessage* scales = c.find("scales")) inputs[2] = float_list(c, scales->floats);
  if (!is_old) {
    inputs = {c[0], c[1], c[2], c[3]};
    a.mapping = static_cast<Attributes::Mapping>(c.choice(
        "coordinate_transformation_mode", {"half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners",
                                           "asymmetric", "tf_crop_and_resize", "tf_half_pixel_for_nn"}));
    a.rounding = static_cast<Attributes::Rounding>(
        c.choice("nearest_mode", {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"}));
    a.aspect =
        static_cast<Attributes::Aspect>(c.choice("keep_aspect_ratio_policy", {"stretch", "not_larger", "not_smaller"}));
    a.antialiases = c.flag("antialias") ? 1 : 0;
    a.excludes_outside = c.flag("exclude_outside") ? 1 : 0;
    a.cubic_coefficient = c.real("cubic_coeff_a", -0.75F);
    a.outside_value = c.real("extrapolation_value", 0);
  }
  if (a.axes.count == 0 && c[0].shape().has_rank()) a.axes = {c[0].rank(), {0, 1, 2, 3, 4, 5, 6, 7}};
  if (a.filter == Attributes::Filter::kNearest) return apply(graph::kResize, a, inputs);
  inputs[0] = cast(c[0], Element::kFloat);
  const Tensor y = apply(graph::kResize, a, inputs);
  if (c[0].type().is_float()) return cast(y, c[0].element());
  const Clamp range = Type{c[0].element(), Scaling::kPerTensor}.stored({});
  return cast(clamp(unary(xnn_unary_bankers_rounding, y), range), c[0].element());
}

constexpr Translation kTranslations[] = {
    {"Concat", [](Call& c) -> Results { return concatenate(c.inputs, c.integer("axis", 0)); }},
    {"Constant", constant},
    {"ConstantOfShape", constant_of_shape},
    {"DepthToSpace", depth_to_space},
    {"Expand", [](Call& c) -> Results { return expand(c[0], c[1]); }},
    {"Flatten", [](Call& c) -> Results { return flatten(c[0], {c.integer("axis", 1)}); }},
    {"Gather", [](Call& c) -> Results { return apply(graph::kGather, {c.integer("axis", 0), 0}, {c[0], c[1]}); }},
    {"GatherElements",
     [](Call& c) -> Results { return apply(graph::kGatherElements, {c.integer("axis", 0), 0}, {c[0], c[1]}); }},
    {"GatherND",
     [](Call& c) -> Results { return apply(graph::kGatherNd, {0, c.integer("batch_dims", 0)}, {c[0], c[1]}); }},
    {"Pad", padding},
    {"Range", range},
    {"Reshape", [](Call& c) -> Results { return reshape(c[0], c[1], c.flag("allowzero")); }},
    {"Resize", resize},
    {"ScatterND", scatter},
    {"Shape", shape},
    {"Size", [](Call& c) -> Results { return reduce(Reduction::kProduct, shape_of(c[0]), {0}, false); }},
    {"Slice",
     [](Call& c) -> Results { return slice(c[0], c.list("starts", 1), c.list("ends", 2), c.list("axes", 3), c[4]); }},
    {"SpaceToDepth", space_to_depth},
    {"Split", splitting},
    {"Squeeze", [](Call& c) -> Results { return with_axes(c, graph::kSqueeze); }},
    {"Tile", [](Call& c) -> Results { return apply(graph::kTile, {}, {c[0], c[1]}); }},
    {"Transpose", transposition},
    {"Trilu", triangle},
    {"Unsqueeze", [](Call& c) -> Results { return with_axes(c, graph::kExpandDims); }},
    {"Upsample", resize},
};

}  // namespace

std::span<const Translation> tensor_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
