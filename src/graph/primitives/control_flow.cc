#include "graph/primitives/control_flow.h"

#include <algorithm>

#include "graph/primitives/support/checks.h"
#include "graph/runtime.h"

namespace weebill::graph {
namespace {

bool is_input(const Value& value) { return value.source == Source::kInput; }
bool is_output(const Value& value) { return value.is_output; }

Status check_nested(NodeRef node, size_t index, std::span<const ValueId> inputs, std::span<const ValueId> outputs) {
  if (index >= node.graph().nested.size()) return invalid("there is no nested graph %zu", index);
  const auto matches = [&](bool (*is_wanted)(const Value&), std::span<const ValueId> ids) {
    size_t next = 0;
    for (const Value& value : node.graph().nested[index]->values) {
      if (is_wanted(value) && (next == ids.size() || node.graph().values[ids[next++]].type != value.type)) return false;
    }
    return next == ids.size();
  };
  if (matches(is_input, inputs) && matches(is_output, outputs)) return kSuccess;
  return invalid("the inputs or the outputs of nested graph %zu differ from the node's in number or type", index);
}

Status check_if(NodeRef node) {
  if (node.input().type.element != Element::kBool) return refuse_types(node);
  WEEBILL_TRY(check_nested(node, node.attributes<IfAttributes>().then_graph, node.inputs().subspan(1), node.outputs()));
  return check_nested(node, node.attributes<IfAttributes>().else_graph, node.inputs().subspan(1), node.outputs());
}

/// Keeps what the branches' outputs have in common.
Status infer_if(NodeRef node) {
  const auto [then_graph, else_graph] = node.attributes<IfAttributes>();
  for (const uint32_t graph : {then_graph, else_graph}) {
    for (size_t index = 0; const Value& value : node.graph().nested[graph]->values) {
      if (!value.is_output) continue;
      PartialShape& shape = node.output(index++).shape;
      shape = graph == then_graph ? value.shape : common_shape(shape, value.shape);
    }
  }
  return kSuccess;
}

void copy_contents(const Value& value, void* target) { std::copy_n(at(value.data), value.bytes().value(), at(target)); }

class Branch {
 public:
  Status create(const Graph& graph, const Settings& settings) {
    for (ValueId id = 0; id < graph.values.size(); ++id) {
      if (is_input(graph.values[id])) WEEBILL_TRY(inputs_.push(id));
      if (is_output(graph.values[id])) WEEBILL_TRY(outputs_.push(id));
    }
    return runtime_.create(graph, settings);
  }

  Status give(size_t input, const Shape& shape, void* data) {
    runtime_.bind(inputs_[input], data);
    return runtime_.set_shape(inputs_[input], shape);
  }

  bool has_data_dependent_outputs() const {
    return std::ranges::any_of(outputs_,
                               [&](ValueId id) { return runtime_.value(id).timing == Timing::kDataDependent; });
  }

  Status shape_outputs(NodeRef node) {
    WEEBILL_TRY(runtime_.reshape());
    for (size_t index = 0; index < outputs_.size(); ++index)
      node.output(index).shape = runtime_.value(outputs_[index]).shape;
    return kSuccess;
  }

  /// result(index) is the value that gets each output, in storage of its own unless it `has_room` already.
  template <class Result>
  Status run(const Threads& threads, Result result, bool has_room = false) {
    const auto make_room = [&](size_t index) {
      if (has_room) return kSuccess;
      result(index).shape = runtime_.value(outputs_[index]).shape;
      return result(index).allocate();
    };
    WEEBILL_TRY(runtime_.reshape());
    for (size_t index = 0; index < outputs_.size(); ++index) {
      if (!is_written_in_place(index)) continue;
      WEEBILL_TRY(make_room(index));
      runtime_.bind(outputs_[index], result(index).data);
    }
    WEEBILL_TRY(runtime_.invoke(threads));
    for (size_t index = 0; index < outputs_.size(); ++index) {
      if (is_written_in_place(index)) continue;
      WEEBILL_TRY(make_room(index));
      copy_contents(runtime_.value(outputs_[index]), result(index).data);
    }
    return kSuccess;
  }

  double multiply_adds() const {
    double sum = 0;
    for (size_t index = 0; index < runtime_.nodes().size(); ++index) sum += runtime_.multiply_adds(index);
    return sum;
  }

 private:
  bool is_written_in_place(size_t output) const {
    const Value& value = runtime_.value(outputs_[output]);
    return value.source == Source::kNode && value.timing != Timing::kDataDependent;
  }

  mutable Runtime runtime_;
  Array<ValueId> inputs_;
  Array<ValueId> outputs_;
};

class IfStep final : public Step {
  Status create(NodeRef node, const Settings& settings) override {
    const auto [then_graph, else_graph] = node.attributes<IfAttributes>();
    WEEBILL_TRY(then_.create(*node.graph().nested[then_graph], settings));
    return else_.create(*node.graph().nested[else_graph], settings);
  }

  bool size_at_reshape(NodeRef node) override {
    is_early_ = node.input().timing <= Timing::kReshape && !then_.has_data_dependent_outputs() &&
                !else_.has_data_dependent_outputs();
    node.for_each_input(
        [&](size_t index, ValueId) { is_early_ &= node.input(index).timing != Timing::kDataDependent; });
    return is_early_;
  }

  Status reshape(ShapedNode node) override {
    if (!is_early_) return kSuccess;
    WEEBILL_TRY(enter(node));
    return taken_->shape_outputs(node);
  }

  Status run(ShapedNode node, const Threads& threads) override {
    WEEBILL_TRY(enter(node));
    return taken_->run(threads, [&](size_t index) -> Value& { return node.unsized_output(index); }, is_early_);
  }

  Status enter(ShapedNode node) {
    const RankedValue condition = node.input();
    if (condition.shape.elements() != 1)
      return invalid("the condition has the shape %s", condition.shape.text().c_str());
    taken_ = *at<uint8_t>(condition.data) != 0 ? &then_ : &else_;
    for (size_t index = 1; index < node->input_count; ++index)
      WEEBILL_TRY(taken_->give(index - 1, node.input(index).shape, node.input(index).data));
    return kSuccess;
  }

  double multiply_adds(ShapedNode /*node*/) const override {
    return std::max(then_.multiply_adds(), else_.multiply_adds());
  }

  Branch then_;
  Branch else_;
  Branch* taken_ = nullptr;
  bool is_early_ = false;
};

Status check_scan(NodeRef node) {
  const auto [graph, sequences, is_reversed] = node.attributes<ScanAttributes>();
  const size_t states = node->output_count - 1;
  if (sequences == 0 || states == 0 || uint64_t{sequences} + states > node->input_count)
    return invalid("its %u sequences don't suit its operands", sequences);
  for (size_t state = 0; state < states; ++state) {
    if (node.output(1 + state).type != node.input(sequences + state).type) return refuse_types(node);
  }
  if (node.output(0).type != node.output(1).type) return refuse_types(node);
  return check_nested(node, graph, node.inputs(), node.outputs().subspan(1));
}

/// A state keeps its shape.
Status infer_scan(NodeRef node) {
  const size_t sequences = node.attributes<ScanAttributes>().sequences;
  for (size_t index = 1; index < node->output_count; ++index)
    node.output(index).shape = node.input(sequences + index - 1).shape;
  const PartialShape& sequence = node.input().shape;
  const PartialShape& state = node.output(1).shape;
  if (sequence.has_rank(0) || state.has_rank(kMaxRank)) return invalid("a sequence or a state has the wrong rank");
  node.output().shape = PartialShape::unranked();
  if (const Shape* sizes = state.ranked()) {
    Shape history = {sequence.size(0)};
    for (const size_t size : *sizes) history.push(size);
    node.output().shape = history;
  }
  return kSuccess;
}

class ScanStep final : public Step {
  Status create(NodeRef node, const Settings& settings) override {
    WEEBILL_TRY(next_.resize(node->output_count - 1));
    for (size_t index = 0; index < next_.size(); ++index) next_[index].type = node.output(index + 1).type;
    return body_.create(*node.graph().nested[node.attributes<ScanAttributes>().graph], settings);
  }

  Status run(ShapedNode node, const Threads& threads) override {
    const auto [graph, sequences, is_reversed] = node.attributes<ScanAttributes>();
    WEEBILL_TRY(node.infer());
    for (size_t index = 0; index < node->output_count; ++index) WEEBILL_TRY(node.unsized_output(index).allocate());
    for (size_t index = sequences; index < node->input_count; ++index) {
      const RankedValue value =
          index - sequences < next_.size() ? node.output(index - sequences + 1) : node.input(index);
      if (value.data != node.input(index).data) copy_contents(node.input(index), value.data);
      WEEBILL_TRY(body_.give(index, value.shape, value.data));
    }
    const size_t steps = has_empty_outputs(node) ? 0 : node.input().shape[0];
    for (size_t count = 0; count < steps; ++count) {
      const size_t step = is_reversed != 0 ? steps - 1 - count : count;
      for (size_t index = 0; index < sequences; ++index) {
        const RankedValue sequence = node.input(index);
        if (sequence.shape.rank == 0 || sequence.shape[0] != steps) return invalid("its sequences differ in length");
        WEEBILL_TRY(body_.give(index, Shape(std::span(sequence.shape).subspan(1)),
                               at(sequence.data, sequence.bytes().value() / steps * step)));
      }
      WEEBILL_TRY(body_.run(threads, [&](size_t index) -> Value& { return next_[index]; }));
      for (size_t index = 0; index < next_.size(); ++index) {
        WEEBILL_TRY(require_shape("a new state", next_[index].shape, node.output(index + 1).shape));
        copy_contents(next_[index], node.output(index + 1).data);
      }
      copy_contents(next_[0], at(node.output().data, step * next_[0].bytes().value()));
    }
    return kSuccess;
  }

  double multiply_adds(ShapedNode node) const override {
    return body_.multiply_adds() * static_cast<double>(node.output().shape[0]);
  }

  Branch body_;
  Array<Value> next_;
};

}  // namespace

constinit decltype(kIf) kIf({
    .outputs = Op::kAnyOutputs,
    .traits = kSizesOutputsInRun | kIsVariadic,
    .check = check_if,
    .infer = infer_if,
    .lower = lower_to<IfStep>,
    .quantization = always<Quantization::kNever>,
});

constinit decltype(kScan) kScan({
    .inputs = {kData, kData},
    .outputs = Op::kAnyOutputs,
    .traits = kSizesOutputsInRun | kIsVariadic,
    .check = check_scan,
    .infer = infer_scan,
    .lower = lower_to<ScanStep>,
    .quantization = always<Quantization::kNever>,
});

}  // namespace weebill::graph
