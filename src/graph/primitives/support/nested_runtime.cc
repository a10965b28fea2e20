#include "graph/primitives/support/nested_runtime.h"

namespace weebill::graph {
namespace {

bool is_input(const Value& value) { return value.source == Source::kInput; }
bool is_output(const Value& value) { return value.is_output; }

}  // namespace

Status check_nested(NodeRef node, size_t index, std::span<const Type> inputs, std::span<const Type> outputs) {
  if (index >= node.graph().nested.size()) return invalid("there is no nested graph %zu", index);
  const auto matches = [&](bool (*is_wanted)(const Value&), std::span<const Type> types) {
    size_t next = 0;
    for (const Value& value : node.graph().nested[index]->values) {
      if (is_wanted(value) && (next == types.size() || types[next++] != value.type)) return false;
    }
    return next == types.size();
  };
  if (matches(is_input, inputs) && matches(is_output, outputs)) return kSuccess;
  return invalid("the inputs or the outputs of nested graph %zu differ from the node's in number or type", index);
}

Status check_nested(NodeRef node, size_t index, std::span<const ValueId> inputs, std::span<const ValueId> outputs) {
  Array<Type> types;
  for (const std::span<const ValueId> ids : {inputs, outputs}) {
    for (const ValueId id : ids) WEEBILL_TRY(types.push(node.graph().values[id].type));
  }
  return check_nested(node, index, std::span<const Type>(types).first(inputs.size()),
                      std::span<const Type>(types).last(outputs.size()));
}

Status allocate_to_grow(Value& value) {
  const CheckedSize bytes = value.bytes();
  if (value.storage && value.storage->data() != nullptr && bytes.value() <= value.storage->capacity()) {
    value.data = value.storage->data();
    return kSuccess;
  }
  if (value.storage) WEEBILL_TRY(value.storage->reserve(bytes + value.storage->capacity() / 2, "a tensor"));
  return value.allocate();
}

Status NestedRuntime::create(const Graph& graph, const Settings& settings) {
  for (ValueId id = 0; id < graph.values.size(); ++id) {
    if (is_input(graph.values[id])) WEEBILL_TRY(inputs_.push(id));
    if (is_output(graph.values[id])) WEEBILL_TRY(outputs_.push(id));
  }
  WEEBILL_TRY(workspace_.ensure("a workspace"));
  return runtime_.create(graph, settings, workspace_);
}

bool NestedRuntime::has_data_dependent_outputs() const {
  return std::ranges::any_of(outputs_, [&](ValueId id) { return runtime_.value(id).timing == Timing::kDataDependent; });
}

Status NestedRuntime::shape_outputs(NodeRef node) {
  WEEBILL_TRY(runtime_.reshape());
  for (size_t index = 0; index < outputs_.size(); ++index)
    node.output(index).shape = runtime_.value(outputs_[index]).shape;
  return kSuccess;
}

double NestedRuntime::multiply_adds() const {
  double sum = 0;
  for (size_t index = 0; index < runtime_.nodes().size(); ++index) sum += runtime_.multiply_adds(index);
  return sum;
}

}  // namespace weebill::graph
