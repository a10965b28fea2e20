#include "graph/primitives/control_flow.h"

#include "backends/reference/formula.h"
#include "graph/primitives/loop.h"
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
    if (const RunControl* control = settings_.control;
        control != nullptr && control->should_stop != nullptr && control->should_stop(control->context))
      require(fail(xnn_status_invalid_state, "the run was interrupted"));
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

template <>
void formula<kLoop>(Call& node) {
  const auto [nested, carried] = node.attributes<LoopAttributes>();
  const auto scalar = [](const Value& value) {
    if (value.shape.elements() != 1) refuse("a count or a condition has the shape ", value.shape.text().c_str());
    return number_at(value);
  };
  Interpreter body(node, nested);
  Tensors inputs = inputs_from(node, 1);
  const auto first_list = inputs.begin() + 1 + carried;
  Tensors lists(first_list, inputs.begin() + 1 + node->output_count);
  inputs.erase(first_list, first_list + std::ssize(lists));
  std::vector<std::vector<std::byte>> contents;
  for (const Value& list : lists) {
    if (list.shape.has_rank(0)) refuse("a list begins as a scalar");
    contents.emplace_back(at(list.data), at(list.data, list.bytes().value()));
  }
  int64_t iteration = 0;
  inputs[0] = Value({Element::kInt64}, Shape());
  inputs[0].data = &iteration;
  for (Tensors results = {node.input(1)}; scalar(results[0]) != 0 && iteration < scalar(node.input(0)); ++iteration) {
    results = body.run(inputs);
    std::copy_n(results.begin() + 1, carried, inputs.begin() + 1);
    for (size_t index = 0; index < lists.size(); ++index) {
      const Value& piece = results[1 + carried + index];
      Shape shape = piece.shape.settled();
      const size_t added = std::exchange(shape[0], lists[index].shape.size(0));
      if (shape.rank == 0 || (shape[0] != 0 && lists[index].shape != shape))
        refuse("a piece has the shape ", piece.shape.text().c_str());
      shape[0] += added;
      lists[index].shape = shape;
      require(node.graph().require_within_limit(lists[index].bytes()));
      contents[index].insert(contents[index].end(), at(piece.data), at(piece.data, piece.bytes().value()));
    }
  }
  for (size_t index = 0; index < carried; ++index)
    assign_tensor(node.unsized_output(index), inputs[1 + index].shape.settled(), inputs[1 + index].data);
  for (size_t index = 0; index < lists.size(); ++index)
    assign_tensor(node.unsized_output(carried + index), lists[index].shape.settled(), contents[index].data());
}

}  // namespace weebill::backends::reference
