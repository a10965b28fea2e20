#include "graph/primitives/support/checks.h"

#include <algorithm>
#include <cstdio>

#include "graph/primitives/support/axes.h"

namespace weebill::graph {

Status refuse_types(NodeRef node) {
  char list[256] = "";
  size_t length = 0;
  const auto add = [&](const char* separator, const Value& value) {
    length += std::snprintf(list + length, sizeof(list) - length, "%s%s", separator, value.type.text().c_str());
    length = std::min(length, sizeof(list) - 1);
  };
  node.for_each_input([&](size_t index, ValueId) { add(index == 0 ? "" : ", ", node.input(index)); });
  for (size_t index = 0; index < node->output_count; ++index) add(index == 0 ? " to " : ", ", node.output(index));
  return invalid("it can't go from the types or scales %s", list);
}

Status require_one_type(NodeRef node, std::initializer_list<Element> elements) {
  const Type& type = node.input().type;
  const bool is_listed = std::ranges::count(elements, type.element) != 0 && type.datatype() != xnn_datatype_invalid;
  return is_listed ? require_movable(node, node->input_count) : refuse_types(node);
}

Status require_movable(NodeRef node, size_t inputs) {
  const Type& type = node.input().type;
  const auto has_type = [&](ValueId id) { return id == kNoValue || node.graph().values[id].type == type; };
  const bool agree =
      std::ranges::all_of(node.inputs().first(inputs), has_type) && std::ranges::all_of(node.outputs(), has_type);
  return agree && type.is_movable() ? kSuccess : refuse_types(node);
}

Status require_fp32_or_fp64(NodeRef node, size_t inputs) {
  return node.input().type.is_real() && node.input().type.bits() >= 32 ? require_movable(node, inputs)
                                                                       : refuse_types(node);
}

Status require_shape(const char* role, const PartialShape& shape, const PartialShape& expected) {
  if (!shapes_differ(shape, expected)) return kSuccess;
  return invalid("%s has the shape %s, where %s is needed", role, shape.text().c_str(), expected.text().c_str());
}

Status require_quantization_count(const Value& input, size_t count) {
  if (input.type.scaling != Scaling::kDynamic || input.quantization_count() == count) return kSuccess;
  return invalid("the input has %zu dynamic scales, where %zu are needed", input.quantization_count(), count);
}

Status require_rank(NodeRef node, size_t rank, Shape& shape) {
  shape = node.input().shape.assuming_rank(rank);
  node.input().shape = shape;
  return require_shape("the input", shape, Shape::unknown(rank));
}

Status check_directed_move(NodeRef node) {
  WEEBILL_TRY(require_indices(node, {1, 2, 3, 4}));
  return require_movable(node);
}

Status infer_same_shape(NodeRef node) {
  node.output().shape = node.input().shape;
  return kSuccess;
}

Status infer_broadcast(RankedNode node) {
  Shape shape;
  for (size_t index = 0; index < node->input_count; ++index)
    WEEBILL_TRY(broadcast(shape, node.input(index).shape, shape));
  node.output().shape = shape;
  return kSuccess;
}

}  // namespace weebill::graph
