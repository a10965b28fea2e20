#include "graph/primitives/cumulative_sum.h"

#include <functional>
#include <numbers>

#include "graph/primitives/support/axes.h"
#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

using enum CumulativeSumAttributes::Operation;

double add_logarithms(double a, double b) {
  return a == b ? a + std::numbers::ln2 : a > b ? a + std::log1p(std::exp(b - a)) : b + std::log1p(std::exp(a - b));
}

Status check(NodeRef node) {
  WEEBILL_TRY(require_indices(node, {1}));
  const Type& type = node.input().type;
  if (node.attributes<CumulativeSumAttributes>().operation == kAddLogarithms && !type.is_real())
    return refuse_types(node);
  return has_numbers(type) && type.scaling == Scaling::kNone ? require_movable(node) : refuse_types(node);
}

Status infer(RankedNode node) {
  node.output().shape = node.input().shape;
  return sizes_differ(node.input(1).shape.elements(), 1) ? invalid("its axis is no scalar") : kSuccess;
}

/// `identity` has the type in which the totals are kept.
template <class Total>
void accumulate(ShapedNode node, const Lines& lines, const Threads& threads, Total identity, auto combine) {
  const auto attributes = node.attributes<CumulativeSumAttributes>();
  const Value& input = node.input();
  const Value& output = node.output();
  threads.for_ranges(lines.count, 10 * lines.length, [&](Range some) {
    for (size_t line = some.begin; line < some.end; ++line) {
      const size_t first = lines.first(line, lines.length);
      Total total = identity;
      for (size_t step = 0; step < lines.length; ++step) {
        const size_t place = first + (attributes.is_reversed ? lines.length - 1 - step : step) * lines.stride;
        const Total before = std::exchange(total, combine(total, number_at<Total>(input, place)));
        set_number(output, place, attributes.is_exclusive ? before : total);
      }
    }
  });
}

class SumStep final : public Step {
  Status run(ShapedNode node, const Threads& threads) override {
    Lines lines{};
    WEEBILL_TRY(lines.find(node.input().shape, number_at(node.input(1))));
    const auto operation = node.attributes<CumulativeSumAttributes>().operation;
    const auto compute_in = [&]<class Total>(Total) {
      operation == kAdd ? accumulate(node, lines, threads, Total{0}, std::plus<>())
                        : accumulate(node, lines, threads, Total{1}, std::multiplies<>());
    };
    if (operation == kAddLogarithms) {
      accumulate(node, lines, threads, -std::numeric_limits<double>::infinity(), add_logarithms);
    } else {
      node.input().type.is_real() ? compute_in(double{}) : compute_in(uint64_t{});
    }
    return kSuccess;
  }
};

}  // namespace

constinit decltype(kCumulativeSum) kCumulativeSum({
    .inputs = {kData, kData},
    .check = check,
    .infer = infer,
    .lower = lower_to<SumStep>,
});

}  // namespace weebill::graph
