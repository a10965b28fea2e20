#include "graph/primitives/control_flow.h"

#include "backends/reference/formula.h"
#include "graph/schedule.h"

namespace weebill::backends::reference {

namespace {

using Tensors = std::vector<Value>;

/// Gives `target` a shape and contents of its own.
void assign_tensor(Value& target, const Shape& shape, const void* data) {
  target.shape = shape;
  require(target.allocate());
  std::copy_n(at(data), target.bytes().value(), at(target.data));
}

/// Runs a nested graph, with no plan of memory. Its nodes are lowered as the runtime's were, and a check sees those one
/// by one. So these formulas are about what goes where, and are exact however long a sequence is.
class Interpreter {
 public:
  Interpreter(const Call& node, size_t nested) : settings_(node.settings.without_cache()) {
    settings_.pool = nullptr;
    settings_.watcher = nullptr;
    settings_.scratch = &scratch_;
    require(graph_.copy_from(*node.graph().nested[nested]));
    require(schedule(graph_));
    steps_.resize(graph_.nodes.size());
    for (size_t index = 0; index < steps_.size(); ++index) {
      if (!waits_for_weights(graph_[index])) require(create_step(graph_[index], settings_, steps_[index]));
    }
  }

  Tensors run(const Tensors& inputs) {
    for (auto input = inputs.begin(); Value & value : graph_.values) {
      if (value.source != Source::kInput) continue;
      value.shape = input->shape;
      value.data = input++->data;
    }
    for (size_t index = 0; index < steps_.size(); ++index)
      require(graph_[index].named(evaluate(graph_[index], settings_, Threads(nullptr), steps_[index])));
    Tensors outputs;
    for (const Value& value : graph_.values) {
      if (value.is_output) assign_tensor(outputs.emplace_back(value.type, Shape()), value.shape.settled(), value.data);
    }
    return outputs;
  }

 private:
  Settings settings_;
  Buffer scratch_;
  Graph graph_;
  std::vector<Owned<Step>> steps_;
};

Tensors inputs_from(const Call& node, size_t first) {
  Tensors inputs;
  for (size_t index = first; index < node->input_count; ++index) inputs.push_back(node.input(index));
  return inputs;
}

}  // namespace

template <>
void formula<kIf>(Call& node) {
  const auto [then_graph, else_graph] = node.attributes<IfAttributes>();
  const Integers condition = node.integers(0);
  if (condition.size() != 1) refuse("the condition has the shape ", node.input().shape.text().c_str());
  Interpreter branch(node, condition[0] != 0 ? then_graph : else_graph);
  for (size_t index = 0; const Value& result : branch.run(inputs_from(node, 1)))
    assign_tensor(node.unsized_output(index++), result.shape.settled(), result.data);
}

template <>
void formula<kScan>(Call& node) {
  const auto [nested, sequences, is_reversed] = node.attributes<ScanAttributes>();
  require(node.infer());
  require(node.unsized_output().allocate());
  Interpreter body(node, nested);
  Tensors inputs = inputs_from(node, 0);
  const size_t steps = has_empty_outputs(node) ? 0 : node.input().shape[0];
  for (size_t done = 0; done < steps; ++done) {
    const size_t step = is_reversed != 0 ? steps - done - 1 : done;
    for (size_t index = 0; index < sequences; ++index) {
      const RankedValue sequence = node.input(index);
      if (sequence.shape.rank == 0 || sequence.shape[0] != steps) refuse("its sequences differ in length");
      inputs[index].shape = Shape(std::span(sequence.shape).subspan(1));
      inputs[index].data = at(sequence.data, step * inputs[index].bytes().value());
    }
    for (size_t index = sequences; const Value& state : body.run(inputs)) {
      if (state.shape != inputs[index].shape) refuse("a new state has the shape ", state.shape.text().c_str());
      inputs[index++] = state;
    }
    const size_t bytes = inputs[sequences].bytes().value();
    std::copy_n(at(inputs[sequences].data), bytes, at(node.output().data, step * bytes));
  }
  for (size_t index = 1; index < node->output_count; ++index) {
    const Value& state = inputs[sequences + index - 1];
    assign_tensor(node.unsized_output(index), state.shape.settled(), state.data);
  }
}

}  // namespace weebill::backends::reference
