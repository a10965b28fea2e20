#include "graph/primitives/cumulative_sum.h"

#include "graph/primitives/support/axes.h"
#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) {
  WEEBILL_TRY(require_indices(node, {1}));
  const Type& type = node.input().type;
  return has_numbers(type) && type.scaling == Scaling::kNone ? require_movable(node) : refuse_types(node);
}

Status infer(RankedNode node) {
  node.output().shape = node.input().shape;
  return sizes_differ(node.input(1).shape.elements(), 1) ? invalid("its axis is no scalar") : kSuccess;
}

class SumStep final : public Step {
  Status run(ShapedNode node, const Threads& threads) override {
    const auto attributes = node.attributes<CumulativeSumAttributes>();
    Lines lines{};
    WEEBILL_TRY(lines.find(node.input().shape, number_at(node.input(1))));
    with_wide_type(node.input().type, [&]<class Wide>(Wide) {
      threads.for_ranges(lines.count, 10 * lines.length, [&](Range some) {
        for (size_t line = some.begin; line < some.end; ++line) {
          std::conditional_t<std::is_integral_v<Wide>, uint64_t, Wide> sum = 0;
          for (size_t step = 0; step < lines.length; ++step) {
            const size_t place = lines.first(line, lines.length) +
                                 (attributes.is_reversed ? lines.length - 1 - step : step) * lines.stride;
            const auto before = std::exchange(sum, sum + number_at<Wide>(node.input(), place));
            set_number(node.output(), place, static_cast<Wide>(attributes.is_exclusive ? before : sum));
          }
        }
      });
    });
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
