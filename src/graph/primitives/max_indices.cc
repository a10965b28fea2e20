#include "graph/primitives/max_indices.h"

#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) {
  return has_numbers(node.input().type) && node.input(1).type == node.input().type && is_index(node.output().type)
             ? kSuccess
             : refuse_types(node);
}

Status infer(RankedNode node) {
  const Shape& input = node.input().shape;
  const Shape& pooled = node.input(1).shape;
  node.output().shape = pooled;
  const bool fits = input.rank >= 3 && input.rank <= 5 && pooled.rank == input.rank &&
                    !shapes_differ(input.first(2), pooled.first(2));
  return fits ? kSuccess : invalid("%s is no pooling of %s", pooled.text().c_str(), input.text().c_str());
}

class MaxIndicesStep final : public Step {
  Status run(ShapedNode node, const Threads& threads) override {
    const Shape& shape = node.output().shape;
    const size_t pixels = shape.product(2, shape.rank);
    threads.for_ranges(shape.elements(), 100, [&](Range some) {
      for (size_t position = some.begin; position < some.end; ++position) {
        const size_t plane = position / pixels * node.input().shape.product(2, shape.rank);
        set_number(node.output(), position, static_cast<int64_t>(plane + find(node, position, 2, plane, 0)));
      }
    });
    return kSuccess;
  }

  /// The first place in the window, within its plane, that holds the maximum. The axes before `axis` have been chosen.
  static size_t find(ShapedNode node, size_t position, size_t axis, size_t offset, size_t place) {
    const Shape& input = node.input().shape;
    const Shape& output = node.output().shape;
    if (axis == input.rank) {
      const auto element = number_at<double>(node.input(), offset);
      return element == number_at<double>(node.input(1), position) || std::isnan(element) ? place : kUnknown;
    }
    const auto& attributes = node.attributes<MaxIndicesAttributes>();
    auto [taps, stride, dilation, pad_before] = attributes.axes[axis - 2];
    if (attributes.same != MaxIndicesAttributes::Same::kNo) {
      const size_t total = subtract_or_zero((output[axis] - 1) * stride + (taps - 1) * dilation + 1, input[axis]);
      pad_before = (total + (attributes.same == MaxIndicesAttributes::Same::kMoreBefore ? 1 : 0)) / 2;
    }
    const WindowAxis window{input[axis], output[axis], taps, stride, dilation, pad_before};
    const size_t index = position / output.product(axis + 1, output.rank) % output[axis];
    const size_t inner = input.product(axis + 1, input.rank);
    const size_t step = attributes.is_column_major != 0 ? input.product(2, axis) : inner;
    for (Range inside = window.inside_taps(index); inside.begin < inside.end; ++inside.begin) {
      const size_t source = window.input_index(index, inside.begin);
      const size_t found = find(node, position, axis + 1, offset + source * inner, place + source * step);
      if (found != kUnknown) return found;
    }
    return kUnknown;
  }
};

}  // namespace

constinit decltype(kMaxIndices) kMaxIndices({
    .inputs = {kData, kData},
    .check = check,
    .infer = infer,
    .lower = lower_to<MaxIndicesStep>,
});

}  // namespace weebill::graph
