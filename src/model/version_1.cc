#include "model/version_1.h"

#include <set>

#include "graph/primitives/support/numbers.h"
#include "model/catalog.h"

namespace weebill::version_1 {
namespace {

using graph::NodeRef;
using graph::PartialShape;
using graph::Scaling;
using Attributes = std::span<const double>;

/// Sets of types.
enum Types : uint16_t {
  kF32 = 1,
  kF16 = 2,
  kQs8 = 4,
  kQu8 = 8,
  kI32 = 16,
  kI64 = 32,
  kOtherPlain = 64,
  kOtherPerTensor = 128,
  kQc8 = 256,
  kOtherPerChannel = 512,
  kReal = kF32 | kF16,
  kIndex = kI32 | kI64,
  kPlain = kReal | kIndex | kOtherPlain,
  kMovable = kPlain | kQs8 | kQu8 | kOtherPerTensor,
  kScaled = kQs8 | kQu8 | kOtherPerTensor | kQc8 | kOtherPerChannel,
  kAny = kPlain | kScaled,
  kImage = kReal | kQs8 | kQu8,
  kVector = kImage | kI32,
};

/// The smallest of those sets that has it, or 0.
uint16_t set_of(const graph::Type& type) {
  using enum Element;
  constexpr Element kKnown[] = {kFloat, kHalf, kInt8, kUint8, kInt16, kInt32, kInt64, kBool};
  const Element element = type.element;
  if (std::ranges::count(kKnown, element) == 0 || type.zero_points != nullptr) return 0;
  if (type.scaling == Scaling::kPerChannel) return element == kInt8 ? kQc8 : kOtherPerChannel;
  if (type.scaling == Scaling::kPerTensor) return element == kInt8 ? kQs8 : element == kUint8 ? kQu8 : kOtherPerTensor;
  if (type.scaling != Scaling::kNone) return 0;
  if (type.is_float()) return element == kFloat ? kF32 : kF16;
  return element == kInt32 ? kI32 : element == kInt64 ? kI64 : kOtherPlain;
}

uint16_t set_of(NodeRef node, size_t input) { return set_of(node.input(input).type); }

// The forms that ops had.

bool any_form(NodeRef /*node*/, Attributes /*attributes*/) { return true; }
bool keeps_type(NodeRef node, Attributes /*attributes*/) { return node.output().type == node.input().type; }
bool keeps_element(NodeRef node, Attributes /*attributes*/) { return set_of(node.output().type) == set_of(node, 0); }

bool has_one_type(NodeRef node, Attributes /*attributes*/) {
  return std::ranges::all_of(node.operands(), [&](graph::ValueId id) {
    return id == graph::kNoValue || node.graph().values[id].type == node.input().type;
  });
}

/// Operation 0 converts, and had no parameters.
bool is_unary(NodeRef node, Attributes a) { return a[0] == 0 ? a[1] == 0 : keeps_element(node, a); }
bool is_binary(NodeRef node, Attributes a) { return set_of(node, 0) == set_of(node, 1) && keeps_element(node, a); }
bool is_resize(NodeRef node, Attributes a) { return (a[0] == 0 || set_of(node, 0) == kF32) && keeps_type(node, a); }

bool slides(NodeRef node, Attributes a) {
  return node.input().shape.size(1) != 0 && node.input().shape.size(2) != 0 && keeps_element(node, a);
}

bool is_gemm(NodeRef node, Attributes a) {
  const uint16_t input = set_of(node, 0);
  const uint16_t filters = input | (input == kF16 ? kF32 : input == kQs8 ? kQc8 : 0);
  return (set_of(node, 1) & filters) != 0 && node.input().shape.from_end(0) != 0 && keeps_element(node, a);
}

bool is_convolution(NodeRef node, Attributes a) { return is_gemm(node, a) && slides(node, a); }

bool is_matrix_multiply(NodeRef node, Attributes a) { return is_gemm(node, a) && has_one_type(node, a); }

/// At most four axes, and a mask that has a column for each key and no more rows than the query.
bool is_attention(NodeRef node, Attributes /*attributes*/) {
  const PartialShape& query = node.input(0).shape;
  const PartialShape& key = node.input(1).shape;
  bool fits = query.from_end(0) != 0 && key.from_end(0) != 0;
  node.for_each_input([&](size_t index, graph::ValueId) { fits &= node.input(index).shape.least_rank() <= 4; });
  if (!fits || !node.has_input(3)) return fits;
  const PartialShape& mask = node.input(3).shape;
  return !graph::sizes_differ(mask.from_end(0), key.from_end(0)) &&
         (mask.from_end(1) == 1 || !graph::sizes_differ(mask.from_end(1), query.from_end(1)));
}

/// The axes are in the second input, or else `listed`.
bool repeats_no_axis(NodeRef node, Attributes listed) {
  std::vector<int64_t> axes(listed.begin(), listed.end());
  if (node.has_input(1)) {
    axes.resize(node.input(1).data == nullptr ? 0 : node.input(1).shape.elements());
    graph::load_numbers(node.input(1).type.element, node.input(1).data, 0, 1, axes.size(), axes.data());
  }
  for (int64_t& axis : axes) axis += axis < 0 ? static_cast<int64_t>(node.input().shape.least_rank()) : 0;
  return std::set(axes.begin(), axes.end()).size() == axes.size();
}

bool is_squeeze(NodeRef node, Attributes a) { return repeats_no_axis(node, a.subspan(1)) && keeps_type(node, a); }

bool is_reduce(NodeRef node, Attributes a) {
  constexpr uint16_t kInputs[] = {kPlain | kImage, kImage, kMovable, kMovable, kPlain};
  return (set_of(node, 0) & kInputs[static_cast<size_t>(a[0])]) != 0 && repeats_no_axis(node, a.subspan(4)) &&
         (a[0] <= 1 ? keeps_element(node, a) : keeps_type(node, a));
}

struct Form {
  std::string_view op;
  /// The types of each input, then zeros. With kMore, the last goes for any number.
  uint16_t inputs[5];
  bool (*allows)(NodeRef node, Attributes attributes) = keeps_type;
  /// How many attributes it has before a list, and how many for each item of that.
  uint8_t attributes = 0;
  uint8_t per_item = 0;
  /// For each of the first attributes that is a choice, how many there are.
  uint8_t choices[4] = {};
  uint16_t outputs = kAny;
};

constexpr uint16_t kMore = 1 << 15;

constexpr Form kForms[] = {
    {"arg_extreme", {kMovable}, any_form, 3, 0, {}, kIndex},
    {"attention", {kF32, kF32, kF32, kF32}, is_attention, 1, 0, {}, kF32},
    {"average_pooling", {kReal | kQu8}, slides, 11},
    {"binary", {kVector, kVector}, is_binary, 1, 0, {9}},
    {"concatenate", {kMovable | kMore}, has_one_type, 1},
    {"convolution", {kImage, kImage | kQc8, kAny}, is_convolution, 17},
    {"copy", {kMovable}},
    {"cumulative_sum", {kPlain, kIndex}, keeps_type, 2},
    {"deconvolution", {kImage, kImage | kQc8, kAny}, is_convolution, 17},
    {"depth_to_space", {kMovable}, keeps_type, 1},
    {"dequantize", {kScaled}, any_form, 0, 0, {}, kF32},
    {"detect", {kF32, kF32}, has_one_type, 6},
    {"expand", {kMovable, kIndex}},
    {"expand_dims", {kMovable, kIndex}, keeps_type, 0, 1},
    {"flatten", {kMovable}, keeps_type, 0, 1},
    {"fully_connected", {kImage, kImage | kQc8, kAny}, is_gemm, 2},
    {"gates", {kF32, kF32, kF32}, keeps_type, 4, 0, {3}},
    {"gather", {kMovable, kIndex}, keeps_type, 2},
    {"gather_elements", {kMovable, kIndex}, keeps_type, 2},
    {"gather_nd", {kMovable, kIndex}, keeps_type, 2},
    {"general", {kPlain, kPlain, kPlain}, any_form, 1, 0, {17}, kPlain},
    {"if", {kAny | kMore}, any_form, 2},
    {"matrix_multiply", {kImage, kImage}, is_matrix_multiply, 1, 0, {}, kReal},
    {"max_indices", {kMovable, kMovable}, any_form, 13, 0, {}, kIndex},
    {"max_pooling", {kImage}, slides, 11},
    {"normalize", {kF32, kF32, kF32}, keeps_type, 3},
    {"pad", {kVector}, keeps_type, 1, 2},
    {"pad_with_border", {kMovable, kIndex, kMovable, kIndex}, keeps_type, 1, 1, {5}},
    {"range", {kMovable, kMovable, kMovable}, has_one_type},
    {"reduce", {kMovable, kIndex}, is_reduce, 3, 1, {5}},
    {"reinterpret", {kAny}, any_form},
    {"reshape", {kMovable}, keeps_type, 0, 1},
    {"reshape_to", {kMovable, kIndex}, keeps_type, 1},
    {"resize", {kMovable, kReal, kReal, kIndex}, is_resize, 8, 1, {3, 7, 4, 3}},
    {"scan", {kAny | kMore}, any_form, 3},
    {"scatter_nd", {kPlain, kIndex, kPlain}, keeps_type, 1, 0, {5}},
    {"shape", {kAny}, any_form, 0, 1, {}, kIndex},
    {"shuffle", {kMovable}, keeps_type, 2},
    {"slice", {kMovable, kIndex, kIndex, kIndex, kIndex}, keeps_type, 0, 1},
    {"softmax", {kReal | kQu8}, keeps_element},
    {"space_to_depth", {kMovable}, keeps_type, 1},
    {"split", {kMovable}, has_one_type, 1},
    {"squeeze", {kMovable, kIndex}, is_squeeze, 0, 1},
    {"suppress", {kF32, kF32, kMovable, kMovable, kMovable}, any_form, 0, 0, {}, kI64},
    {"tile", {kMovable, kIndex}},
    {"top_k", {kMovable, kIndex}, keeps_type, 3},
    {"transpose", {kMovable}, keeps_type, 0, 1},
    {"unary", {kVector}, is_unary, 3, 0, {27}, kVector},
};

bool has_types(const Form& form, NodeRef node) {
  bool fits = true;
  node.for_each_input([&](size_t index, graph::ValueId) {
    const size_t place = (form.inputs[0] & kMore) != 0 ? 0 : index;
    fits &= place < std::size(form.inputs) && (set_of(node, index) & form.inputs[place]) != 0;
  });
  for (size_t index = 0; index < node->output_count; ++index)
    fits &= (set_of(node.output(index).type) & form.outputs) != 0;
  return fits;
}

/// Only a backward slice shows whether its bounds are Python's or ONNX's.
bool is_forward_python_slice(NodeRef node, Attributes later) {
  if (node->op->name != std::string_view("slice") || later.size() != 1 || later[0] != 1) return false;
  if (!node.has_input(4)) return true;
  bool is_forward = node.input(4).is_constant();
  for (size_t index = 0; is_forward && index < node.input(4).shape.elements(); ++index)
    is_forward = graph::number_at(node.input(4), index) > 0;
  return is_forward;
}

}  // namespace

bool has_type(const graph::Type& type) { return set_of(type) != 0; }

std::optional<std::vector<double>> attributes_of(NodeRef node) {
  const Form* form = std::ranges::find(kForms, node->op->name, &Form::op);
  if (form == std::end(kForms) || !has_types(*form, node)) return {};
  std::vector<double> attributes = stored_attributes(node);
  size_t count = form->attributes;
  if (form->per_item != 0) count += 1 + form->per_item * static_cast<size_t>(attributes[count]);
  if (attributes.size() != count && !is_forward_python_slice(node, Attributes(attributes).subspan(count))) return {};
  attributes.resize(count);
  for (size_t index = 0; index < std::size(form->choices) && form->choices[index] != 0; ++index) {
    if (attributes[index] >= form->choices[index]) return {};
  }
  if (!form->allows(node, attributes)) return {};
  return attributes;
}

}  // namespace weebill::version_1
