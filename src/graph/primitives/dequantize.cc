#include "graph/primitives/dequantize.h"

#include <numeric>

#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) {
  const Scaling scaling = node.input().type.scaling;
  const bool fits = scaling != Scaling::kNone && scaling != Scaling::kDynamic;
  return fits && node.output().type == Type{Element::kFloat} ? kSuccess : refuse_types(node);
}

/// How many elements in a row have the same index along the axis of the channels.
size_t inner_of(const Value& value) {
  const Shape& shape = value.shape.settled();
  return shape.product(value.type.scales == nullptr ? 0 : value.type.axis + 1, shape.rank);
}

void load_nibbles(const uint8_t* bytes, size_t first, std::span<float> numbers) {
  for (size_t index = first; float& number : numbers) {
    number = static_cast<float>(bytes[index / 2] >> (index % 2 * 4) & 15);
    ++index;
  }
}

class DequantizeStep final : public Step {
  Status run(ShapedNode node, const Threads& /*threads*/) override {
    const RankedValue input = node.input();
    // So many elements in a row have one scale.
    const size_t run = std::gcd(inner_of(input), size_t{input.type.block_size});
    for (size_t first = 0; first < input.shape.elements(); first += run) {
      const std::span numbers(at<float>(node.output().data) + first, run);
      const float scale = scale_at(input, first);
      input.type.bits() < 8 ? load_nibbles(at<uint8_t>(input.data), first, numbers)
                            : load_numbers(input.type.element, input.data, first, 1, run, numbers.data());
      for (float& number : numbers) number = (number - static_cast<float>(input.type.zero_point)) * scale;
    }
    return kSuccess;
  }
};

}  // namespace

float scale_at(const Value& value, size_t index) {
  const Type& type = value.type;
  if (type.scales == nullptr) return type.scale;
  const size_t inner = inner_of(value);
  const size_t channels = value.shape.size(type.axis);
  const size_t channel = index / inner % channels;
  if (type.scaling == Scaling::kPerChannel) return at<float>(type.scales)[channel];
  const size_t place = channel * (value.shape.elements() / channels) + index / inner / channels * inner + index % inner;
  float scale = 0;
  load_numbers(type.block_scale_element, type.scales, place / type.block_size, 0, 1, &scale);
  return scale;
}

constinit decltype(kDequantize) kDequantize({
    .check = check,
    .infer = infer_same_shape,
    .lower = lower_to<DequantizeStep>,
});

}  // namespace weebill::graph
