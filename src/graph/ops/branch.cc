#include "graph/ops/branch.h"

#include <cstring>

#include "graph/ops/checks.h"
#include "graph/runtime.h"

namespace weebill::graph {
namespace {

bool is_input(const Value& value) { return value.source == Source::kInput; }
bool is_output(const Value& value) { return value.is_output; }

Status check_branch(NodeRef node, size_t index) {
  if (index >= node.graph().nested.size()) return invalid("there is no nested graph %zu", index);
  const auto matches = [&](bool (*is_wanted)(const Value&), std::span<const ValueId> ids) {
    size_t next = 0;
    for (const Value& value : node.graph().nested[index]->values) {
      if (is_wanted(value) && (next == ids.size() || node.graph().values[ids[next++]].type != value.type)) return false;
    }
    return next == ids.size();
  };
  if (matches(is_input, node.inputs().subspan(1)) && matches(is_output, node.outputs())) return kSuccess;
  return invalid("the inputs or the outputs of nested graph %zu differ from the node's in number or type", index);
}

Status check(NodeRef node) {
  if (node.input().type.element != Element::kBool) return refuse_types(node);
  WEEBILL_TRY(check_branch(node, node.attributes<IfAttributes>().then_graph));
  return check_branch(node, node.attributes<IfAttributes>().else_graph);
}

class Branch {
 public:
  Status create(const Graph& graph, const Settings& settings) {
    for (ValueId id = 0; id < graph.values.size(); ++id) {
      if (is_input(graph.values[id])) WEEBILL_TRY(inputs_.push(id));
      if (is_output(graph.values[id])) WEEBILL_TRY(outputs_.push(id));
    }
    return runtime_.create(graph, settings);
  }

  Status run(NodeRef node, const Threads& threads) {
    for (size_t index = 0; index < inputs_.size(); ++index) {
      WEEBILL_TRY(runtime_.set_shape(inputs_[index], node.input(index + 1).shape));
      runtime_.bind(inputs_[index], node.input(index + 1).data);
    }
    WEEBILL_TRY(runtime_.reshape());
    for (size_t index = 0; index < outputs_.size(); ++index) {
      if (!is_written_in_place(index)) continue;
      WEEBILL_TRY(make_room(node, index));
      runtime_.bind(outputs_[index], node.output(index).data);
    }
    WEEBILL_TRY(runtime_.invoke(threads));
    for (size_t index = 0; index < outputs_.size(); ++index) {
      if (is_written_in_place(index)) continue;
      WEEBILL_TRY(make_room(node, index));
      const size_t bytes = node.output(index).bytes().value();
      if (bytes != 0) std::memcpy(node.output(index).data, runtime_.value(outputs_[index]).data, bytes);
    }
    return kSuccess;
  }

 private:
  bool is_written_in_place(size_t output) const {
    const Value& value = runtime_.value(outputs_[output]);
    return value.source == Source::kNode && value.timing != Timing::kLate;
  }

  Status make_room(NodeRef node, size_t output) const {
    node.output(output).shape = runtime_.value(outputs_[output]).shape;
    return node.output(output).allocate();
  }

  Runtime runtime_;
  Array<ValueId> inputs_;
  Array<ValueId> outputs_;
};

class IfStep final : public Step {
  Status create(NodeRef node, const Settings& settings) override {
    const auto [then_graph, else_graph] = node.attributes<IfAttributes>();
    WEEBILL_TRY(then_.create(*node.graph().nested[then_graph], settings));
    return else_.create(*node.graph().nested[else_graph], settings);
  }

  Status run(NodeRef node, const Threads& threads) override {
    const Value& condition = node.input();
    if (condition.shape.elements() != 1)
      return invalid("the condition has the shape %s", condition.shape.text().c_str());
    return (*at<uint8_t>(condition.data) != 0 ? then_ : else_).run(node, threads);
  }

  Branch then_;
  Branch else_;
};

}  // namespace

constinit const OpWith<IfAttributes> kIf{{"if", OpKind::kOther, check, nullptr, lower_to<IfStep>, kSizesOutputsInRun}};

}  // namespace weebill::graph
