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

/// `identity` has the type in which the totals are kept. A block has some steps of some neighbouring lines.
template <class Total>
void accumulate(ShapedNode node, const Lines& lines, const Threads& threads, Total identity, auto combine) {
  constexpr size_t kBlock = 512;
  const auto attributes = node.attributes<CumulativeSumAttributes>();
  const Element element = node.input().type.element;
  const size_t most_steps = std::max<size_t>(kBlock / lines.stride, 1);
  const size_t parts = divide_up(lines.stride, kBlock);
  threads.for_ranges(lines.count / lines.stride * parts, 2 * lines.length * lines.stride / parts, [&](Range some) {
    Total totals[kBlock];
    Total block[kBlock];
    for (size_t task = some.begin; task < some.end; ++task) {
      const size_t column = task % parts * kBlock;
      const size_t width = std::min(kBlock, lines.stride - column);
      std::fill_n(totals, width, identity);
      for (size_t done = 0; done < lines.length; done += most_steps) {
        const size_t steps = std::min(most_steps, lines.length - done);
        const size_t lowest = attributes.is_reversed ? lines.length - done - steps : done;
        const size_t first = (task / parts * lines.length + lowest) * lines.stride + column;
        load_numbers(element, node.input().data, first, 1, steps * width, block);
        for (size_t line = 0; line < width; ++line) {
          Total total = totals[line];
          for (size_t step = 0; step < steps; ++step) {
            Total& number = block[(attributes.is_reversed ? steps - 1 - step : step) * width + line];
            const Total before = std::exchange(total, combine(total, number));
            number = attributes.is_exclusive ? before : total;
          }
          totals[line] = total;
        }
        store_numbers(element, node.output().data, first, steps * width, block);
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
