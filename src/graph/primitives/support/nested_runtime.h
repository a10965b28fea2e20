// What the ops that run nested graphs have in common.
#pragma once

#include <algorithm>

#include "graph/runtime.h"

namespace weebill::graph {

/// The nested graph's inputs and outputs, in the order of their ids, must have these types.
[[nodiscard]] Status check_nested(NodeRef node, size_t index, std::span<const Type> inputs,
                                  std::span<const Type> outputs);
/// The same, with the types of these values.
[[nodiscard]] Status check_nested(NodeRef node, size_t index, std::span<const ValueId> inputs,
                                  std::span<const ValueId> outputs);

/// Calls visit(place, value) for each output of a nested graph.
void for_each_nested_output(NodeRef node, size_t index, auto visit) {
  for (size_t place = 0; const Value& value : node.graph().nested[index]->values) {
    if (value.is_output) visit(place++, value);
  }
}

inline void copy_contents(const Value& value, void* target) {
  std::copy_n(at(value.data), value.bytes().value(), at(target));
}

/// Value::allocate(), with room to go on for one that has outgrown its storage.
[[nodiscard]] Status allocate_to_grow(Value& value);

class NestedRuntime {
 public:
  [[nodiscard]] Status create(const Graph& graph, const Settings& settings);

  [[nodiscard]] Status give(size_t input, const Shape& shape, void* data) {
    runtime_.bind(inputs_[input], data);
    return runtime_.set_shape(inputs_[input], shape);
  }

  bool has_data_dependent_outputs() const;
  [[nodiscard]] Status shape_outputs(NodeRef node);

  /// result(index) is the value that gets each output, in storage of its own unless it `has_room` already.
  template <class Result>
  [[nodiscard]] Status run(const Threads& threads, Result result, bool has_room = false) {
    const auto make_room = [&](size_t index) {
      if (has_room) return kSuccess;
      result(index).shape = runtime_.value(outputs_[index]).shape;
      return allocate_to_grow(result(index));
    };
    follow_resets();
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

  double multiply_adds() const;

 private:
  bool is_written_in_place(size_t output) const {
    const Value& value = runtime_.value(outputs_[output]);
    return value.source == Source::kNode && value.timing != Timing::kDataDependent;
  }

  void follow_resets() {
    const RunControl* const control = runtime_.settings().control;
    if (control != nullptr && std::exchange(resets_, control->resets) != control->resets) workspace_->clear_state();
  }

  Shared<Workspace> workspace_;
  mutable Runtime runtime_;
  Array<ValueId> inputs_;
  Array<ValueId> outputs_;
  size_t resets_ = 0;
};

}  // namespace weebill::graph
