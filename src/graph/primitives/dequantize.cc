#include "graph/primitives/dequantize.h"

#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) {
  const Type& type = node.input().type;
  const bool fits = (type.scaling == Scaling::kPerTensor || type.scaling == Scaling::kPerChannel) && type.bits() >= 8;
  return fits && node.output().type == Type{Element::kFloat} ? kSuccess : refuse_types(node);
}

/// How many elements in a row have one scale.
size_t run_of(const Value& value) {
  const Shape& shape = value.shape.settled();
  return shape.product(value.type.scales == nullptr ? 0 : value.type.axis + 1, shape.rank);
}

class DequantizeStep final : public Step {
  Status run(ShapedNode node, const Threads& /*threads*/) override {
    const RankedValue input = node.input();
    const size_t run = run_of(input);
    for (size_t first = 0; first < input.shape.elements(); first += run) {
      const std::span numbers(at<float>(node.output().data) + first, run);
      const float scale = scale_at(input, first);
      load_numbers(input.type.element, input.data, first, 1, run, numbers.data());
      for (float& number : numbers) number = (number - static_cast<float>(input.type.zero_point)) * scale;
    }
    return kSuccess;
  }
};

}  // namespace

float scale_at(const Value& value, size_t index) {
  if (value.type.scales == nullptr) return value.type.scale;
  return at<float>(value.type.scales)[index / run_of(value) % value.shape.size(value.type.axis)];
}

constinit decltype(kDequantize) kDequantize({
    .check = check,
    .infer = infer_same_shape,
    .lower = lower_to<DequantizeStep>,
});

}  // namespace weebill::graph
