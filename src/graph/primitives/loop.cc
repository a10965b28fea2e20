#include "graph/primitives/loop.h"

#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/nested_runtime.h"

namespace weebill::graph {
namespace {

enum Input : uint8_t { kCount, kCondition, kFirstValue };

Status check(NodeRef node) {
  const auto [graph, carried] = node.attributes<LoopAttributes>();
  if (carried > node->output_count || kFirstValue + uint64_t{node->output_count} > node->input_count)
    return invalid("its %u carried values don't suit its operands", carried);
  Array<Type> inputs;
  Array<Type> outputs;
  WEEBILL_TRY(inputs.push({Element::kInt64}));
  WEEBILL_TRY(outputs.push({Element::kBool}));
  bool fits = node.input(kCount).type == inputs[0] && node.input(kCondition).type == outputs[0];
  for (size_t index = 0; kFirstValue + index < node->input_count; ++index) {
    const Type& type = node.input(kFirstValue + index).type;
    if (index < carried || index >= node->output_count) WEEBILL_TRY(inputs.push(type));
    if (index >= node->output_count) continue;
    WEEBILL_TRY(outputs.push(type));
    fits &= type.is_movable() && node.output(index).type == type;
  }
  return fits ? check_nested(node, graph, inputs, outputs) : refuse_types(node);
}

PartialShape of_any_length(const PartialShape& list) {
  if (list.least_rank() == 0) return PartialShape::unranked();
  Shape shape = *list.ranked();
  shape[0] = kUnknown;
  return shape;
}

Status infer(NodeRef node) {
  const auto [graph, carried] = node.attributes<LoopAttributes>();
  for_each_nested_output(node, graph, [&, lists_from = carried](size_t place, const Value& value) {
    if (place == 0) return;
    const PartialShape shape = common_shape(node.input(kFirstValue + place - 1).shape, value.shape);
    node.output(place - 1).shape = place - 1 < lists_from ? shape : of_any_length(shape);
  });
  return kSuccess;
}

Status require_scalar(const char* role, const Value& value) {
  return value.shape.elements() == 1 ? kSuccess : invalid("%s has the shape %s", role, value.shape.text().c_str());
}

/// The node's outputs hold the carried values and the lists all along, and keep their storage for the next run.
class LoopStep final : public Step {
  Status create(NodeRef node, const Settings& settings) override {
    control_ = settings.control;
    WEEBILL_TRY(results_.resize(1 + node->output_count));
    results_[0].type = {Element::kBool};
    for (size_t index = 0; index < node->output_count; ++index) results_[1 + index].type = node.output(index).type;
    return body_.create(*node.graph().nested[node.attributes<LoopAttributes>().graph], settings);
  }

  Status run(ShapedNode node, const Threads& threads) override {
    const size_t carried = node.attributes<LoopAttributes>().carried;
    WEEBILL_TRY(start(node, carried));
    const int64_t count = *at<int64_t>(node.input(kCount).data);
    bool goes_on = *at<uint8_t>(node.input(kCondition).data) != 0;
    for (iteration_ = 0; iteration_ < count && goes_on; ++iteration_) {
      WEEBILL_TRY(body_.run(threads, [&](size_t index) -> Value& { return results_[index]; }));
      WEEBILL_TRY(require_scalar("the condition", results_[0]));
      goes_on = *at<uint8_t>(results_[0].data) != 0;
      for (size_t index = 0; index < node->output_count; ++index)
        WEEBILL_TRY(index < carried ? carry(node, index) : append(node, index));
    }
    return kSuccess;
  }

  Status start(ShapedNode node, size_t carried) {
    WEEBILL_TRY(require_scalar("the count", node.input(kCount)));
    WEEBILL_TRY(require_scalar("the condition", node.input(kCondition)));
    WEEBILL_TRY(body_.give(0, {}, &iteration_));
    held_bytes_ = 0;
    for (size_t index = 0, given = 1; kFirstValue + index < node->input_count; ++index) {
      const RankedValue input = node.input(kFirstValue + index);
      if (index >= node->output_count) {
        WEEBILL_TRY(body_.give(given++, input.shape, input.data));
        continue;
      }
      if (index >= carried && input.shape.rank == 0) return invalid("a list begins as a scalar");
      Value& output = node.unsized_output(index);
      output.shape = input.shape;
      WEEBILL_TRY(hold(node, output.bytes().value()));
      WEEBILL_TRY(allocate_to_grow(output));
      copy_contents(input, output.data);
      if (index < carried) WEEBILL_TRY(body_.give(given++, input.shape, output.data));
    }
    return kSuccess;
  }

  Status carry(ShapedNode node, size_t index) {
    // Copying so little is quicker than setting the body up for other addresses.
    constexpr size_t kMostCopiedBytes = 8192;
    Value& value = node.unsized_output(index);
    Value& next = results_[1 + index];
    const size_t bytes = next.bytes().value();
    if (value.shape != next.shape) {
      held_bytes_ -= value.bytes().value();
      WEEBILL_TRY(hold(node, bytes));
      value.shape = next.shape;
    } else if (bytes <= kMostCopiedBytes) {
      std::copy_n(at(next.data), bytes, at(value.data));
      return kSuccess;
    }
    std::swap(value.storage, next.storage);
    std::swap(value.data, next.data);
    return body_.give(1 + index, value.shape.settled(), value.data);
  }

  Status append(ShapedNode node, size_t index) {
    Value& list = node.unsized_output(index);
    const Value& piece = results_[1 + index];
    Shape shape = piece.shape.settled();
    const size_t length = list.shape.settled()[0];
    if (shape.rank == 0 ||
        (length != 0 && !std::ranges::equal(std::span(shape).subspan(1), std::span(list.shape.settled()).subspan(1))))
      return invalid("an iteration gives %s, which can't be joined to %s", shape.text().c_str(),
                     list.shape.text().c_str());
    const size_t old_bytes = list.bytes().value();
    const size_t bytes = piece.bytes().value();
    shape[0] = add_sizes(shape[0], length);
    if (!shape.is_addressable()) return invalid("the size of a list, %s, overflows", shape.text().c_str());
    WEEBILL_TRY(hold(node, bytes));
    if (old_bytes + bytes > list.storage->capacity()) {
      Buffer grown;
      WEEBILL_TRY(grown.reserve(std::min(add_sizes(2 * old_bytes, bytes), node.graph().memory_limit), "a loop's list"));
      std::copy_n(at(list.data), old_bytes, grown.data());
      *list.storage = std::move(grown);
      list.data = list.storage->data();
    }
    std::copy_n(at(piece.data), bytes, at(list.data, old_bytes));
    list.shape = shape;
    return kSuccess;
  }

  Status hold(NodeRef node, size_t bytes) {
    held_bytes_ = add_sizes(held_bytes_, bytes);
    if (control_ != nullptr) control_->peak_bytes = std::max(control_->peak_bytes, held_bytes_);
    return node.graph().require_within_limit(held_bytes_);
  }

  double multiply_adds(ShapedNode /*node*/) const override {
    return body_.multiply_adds() * static_cast<double>(iteration_);
  }

  NestedRuntime body_;
  /// Of the last iteration.
  Array<Value> results_;
  RunControl* control_ = nullptr;
  int64_t iteration_ = 0;
  size_t held_bytes_ = 0;
};

}  // namespace

constinit decltype(kLoop) kLoop({
    .inputs = {kData, kData},
    .outputs = Op::kAnyOutputs,
    .traits = kSizesOutputsInRun | kIsVariadic,
    .check = check,
    .infer = infer,
    .lower = lower_to<LoopStep>,
    .quantization = always<Quantization::kNever>,
});

}  // namespace weebill::graph
