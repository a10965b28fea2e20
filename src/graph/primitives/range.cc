#include "graph/primitives/range.h"

#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) { return has_numbers(node.output().type) ? require_movable(node, 3) : refuse_types(node); }

size_t count_steps(int64_t start, int64_t limit, int64_t step) {
  const auto [low, high] = step > 0 ? std::pair(start, limit) : std::pair(limit, start);
  return low < high
             ? to_size((static_cast<uint64_t>(high) - low - 1) / (step > 0 ? step : -static_cast<uint64_t>(step)) + 1)
             : 0;
}

size_t count_steps(uint64_t start, uint64_t limit, uint64_t step) {
  return start < limit ? to_size((limit - start - 1) / step + 1) : 0;
}

size_t count_steps(double start, double limit, double step) {
  return to_size(std::max<int64_t>(convert_number<int64_t>(std::ceil((limit - start) / step)), 0));
}

Status infer(NodeRef node) {
  node.output().shape = {kUnknown};
  for (size_t index = 0; index < 3; ++index) {
    if (sizes_differ(node.input(index).shape.elements(), 1)) return invalid("a bound or the step is no scalar");
    if (node.input(index).data == nullptr) return kSuccess;
  }
  return with_wide_type(node.output().type, [&]<class Wide>(Wide) {
    const Wide step = number_at<Wide>(node.input(2));
    if (step == 0) return invalid("the step is 0");
    node.output().shape = {count_steps(number_at<Wide>(node.input(0)), number_at<Wide>(node.input(1)), step)};
    return kSuccess;
  });
}

class RangeStep final : public Step {
  Status run(ShapedNode node, const Threads& /*threads*/) override {
    with_wide_type(node.output().type, [&]<class Wide>(Wide) {
      const Wide start = number_at<Wide>(node.input(0));
      const Wide step = number_at<Wide>(node.input(2));
      for (size_t index = 0; index < node.output().shape[0]; ++index)
        set_number(node.output(), index, static_cast<Wide>(start + uint64_t{index} * step));
    });
    return kSuccess;
  }
};

}  // namespace

constinit decltype(kRange) kRange({
    .inputs = {kReadForShape, kReadForShape, kReadForShape},
    .check = check,
    .infer = infer,
    .lower = lower_to<RangeStep>,
});

}  // namespace weebill::graph
