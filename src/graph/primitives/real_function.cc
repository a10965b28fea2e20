#include "graph/primitives/real_function.h"

#include "graph/primitives/support/axes.h"
#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

constexpr double (*kFunctions[])(double) = {::floor, ::ceil, ::nearbyint, ::sqrt,  ::exp,   ::expm1, ::log,
                                            ::log1p, ::sin,  ::cos,       ::tan,   ::asin,  ::acos,  ::sinh,
                                            ::cosh,  ::tanh, ::asinh,     ::acosh, ::atanh, ::erfc};

Status check(NodeRef node) { return node.input().type.is_real() ? require_movable(node) : refuse_types(node); }

class FunctionStep final : public Step {
  Status run(ShapedNode node, const Threads& threads) override {
    constexpr size_t kBlock = 256;
    const auto function = kFunctions[static_cast<size_t>(node.attributes<RealFunction>())];
    const Element element = node.input().type.element;
    threads.for_ranges(node.output().shape.elements(), 40, [&](Range some) {
      double numbers[kBlock];
      for (size_t first = some.begin; first < some.end; first += kBlock) {
        const size_t count = std::min(some.end - first, kBlock);
        load_numbers(element, node.input().data, first, 1, count, numbers);
        std::transform(numbers, numbers + count, numbers, function);
        store_numbers(element, node.output().data, first, count, numbers);
      }
    });
    return kSuccess;
  }
};

}  // namespace

constinit decltype(kRealFunction) kRealFunction({
    .traits = kWorksInPlace,
    .check = check,
    .infer = infer_same_shape,
    .lower = lower_to<FunctionStep>,
    .permute = permute_nothing,
});

}  // namespace weebill::graph
