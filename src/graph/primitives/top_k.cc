#include "graph/primitives/top_k.h"

#include <algorithm>
#include <numeric>

#include "graph/primitives/support/axes.h"
#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) {
  WEEBILL_TRY(require_indices(node, {1}));
  const bool gives_values = node->output_count == 2;
  const bool fits = has_numbers(node.input().type) && is_index(node.output(gives_values ? 1 : 0).type) &&
                    (!gives_values || node.output().type == node.input().type);
  return fits ? kSuccess : refuse_types(node);
}

Status infer(RankedNode node) {
  Shape shape = node.input().shape;
  size_t axis = 0;
  WEEBILL_TRY(resolve_axis(node.attributes<RankingAttributes>().axis, shape.rank, axis));
  size_t count = 1;
  if (node.has_input(1)) {
    if (sizes_differ(node.input(1).shape.elements(), 1)) return invalid("its count is no scalar");
    count = has_contents(node.input(1)) ? to_size(number_at(node.input(1))) : kUnknown;
  }
  if (count != kUnknown && count > shape[axis])
    return invalid("it takes %zu elements from an axis of %zu", count, shape[axis]);
  shape[axis] = count;
  for (size_t index = 0; index < node->output_count; ++index) node.output(index).shape = shape;
  return kSuccess;
}

class RankingStep final : public Step {
  Status reshape(ShapedNode node) override {
    WEEBILL_TRY(lines_.find(node.input().shape, node.attributes<RankingAttributes>().axis));
    WEEBILL_TRY(numbers_.reserve(CheckedSize(lines_.length) * sizeof(int64_t), "a line of elements"));
    return order_.resize(lines_.length);
  }

  Status run(ShapedNode node, const Threads& /*threads*/) override {
    with_wide_type(node.input().type, [&]<class Wide>(Wide) {
      for (size_t line = 0; line < lines_.count; ++line) rank(node, line, numbers_.data<Wide>());
    });
    return kSuccess;
  }

  template <class Wide>
  void rank(ShapedNode node, size_t line, Wide* numbers) {
    const auto attributes = node.attributes<RankingAttributes>();
    const RankedValue input = node.input();
    load_numbers(input.type.element, input.data, lines_.first(line, lines_.length), lines_.stride, lines_.length,
                 numbers);
    const auto exceeds = [&](size_t a, size_t b) {
      return numbers[a] > numbers[b] || (numbers[a] != numbers[a] && numbers[b] == numbers[b]);
    };
    const auto precedes = [&](size_t a, size_t b) {
      if (exceeds(a, b) || exceeds(b, a)) return exceeds(a, b) == (attributes.takes_largest != 0);
      return attributes.takes_last != 0 ? a > b : a < b;
    };
    const size_t count = node.output().shape.elements() / lines_.count;
    if (count == 1) {
      // The comparison that settles most elements comes first.
      const bool takes_largest = attributes.takes_largest != 0;
      size_t best = 0;
      Wide extreme = numbers[0];
      for (size_t next = 1; next < lines_.length; ++next) {
        if ((takes_largest ? numbers[next] < extreme : numbers[next] > extreme) || !precedes(next, best)) continue;
        extreme = numbers[best = next];
      }
      order_[0] = best;
    } else {
      std::iota(order_.begin(), order_.end(), size_t{0});
      std::partial_sort(order_.begin(), order_.begin() + count, order_.end(), precedes);
    }
    for (size_t place = 0, target = lines_.first(line, count); place < count; ++place, target += lines_.stride) {
      if (node->output_count == 2) set_number(node.output(), target, numbers[order_[place]]);
      set_number(node.output(node->output_count - 1), target, static_cast<int64_t>(order_[place]));
    }
  }

  Lines lines_{};
  Buffer numbers_;
  Array<size_t> order_;
};

}  // namespace

constinit decltype(kArgExtreme) kArgExtreme({
    .check = check,
    .infer = infer,
    .lower = lower_to<RankingStep>,
});

constinit decltype(kTopK) kTopK({
    .inputs = {kData, kReadForShape},
    .outputs = 2,
    .check = check,
    .infer = infer,
    .lower = lower_to<RankingStep>,
});

}  // namespace weebill::graph
