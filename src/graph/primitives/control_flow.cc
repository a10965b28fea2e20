#include "graph/primitives/control_flow.h"

#include <algorithm>

#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/nested_runtime.h"

namespace weebill::graph {
namespace {

Status check_if(NodeRef node) {
  if (node.input().type.element != Element::kBool) return refuse_types(node);
  WEEBILL_TRY(check_nested(node, node.attributes<IfAttributes>().then_graph, node.inputs().subspan(1), node.outputs()));
  return check_nested(node, node.attributes<IfAttributes>().else_graph, node.inputs().subspan(1), node.outputs());
}

/// Keeps what the branches' outputs have in common.
Status infer_if(NodeRef node) {
  const auto [then_graph, else_graph] = node.attributes<IfAttributes>();
  for (const uint32_t graph : {then_graph, else_graph}) {
    for_each_nested_output(node, graph, [&, is_first = graph == then_graph](size_t index, const Value& value) {
      PartialShape& shape = node.output(index).shape;
      shape = is_first ? value.shape : common_shape(shape, value.shape);
    });
  }
  return kSuccess;
}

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

  NestedRuntime then_;
  NestedRuntime else_;
  NestedRuntime* taken_ = nullptr;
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

  NestedRuntime body_;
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
