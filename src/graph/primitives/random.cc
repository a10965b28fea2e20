#include "graph/primitives/random.h"

#include "graph/primitives/support/axes.h"
#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) {
  WEEBILL_TRY(require_indices(node, {0, 1}));
  return node.output().type == Type{Element::kFloat} ? kSuccess : refuse_types(node);
}

Status infer(NodeRef node) {
  const Value& sizes = node.input();
  const size_t rank = sizes.shape.elements();
  if (sizes_differ(node.input(1).shape.elements(), 1)) return invalid("its counter is no scalar");
  if (rank != kUnknown && rank > kMaxRank)
    return invalid("it has %zu dimensions, above the limit of %zu", rank, kMaxRank);
  node.output().shape = PartialShape::of_length(rank);
  if (rank == kUnknown || !has_contents(sizes)) return kSuccess;
  Shape shape;
  for (size_t axis = 0; axis < rank; ++axis) {
    if (number_at(sizes, axis) < 0) return invalid("a size is negative");
    shape.push(to_size(number_at(sizes, axis)));
  }
  node.output().shape = shape;
  return kSuccess;
}

uint64_t split_mix(uint64_t state, uint64_t index) {
  uint64_t bits = state + (index + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

class RandomStep final : public Step {
  Status run(ShapedNode node, const Threads& threads) override {
    const auto [seed, stream] = node.attributes<RandomAttributes>();
    const uint64_t state = split_mix(uint64_t{stream} << 32 | seed, number_at(node.input(1)));
    auto* const output = at<float>(node.output().data);
    threads.for_ranges(node.output().shape.elements(), 4, [&](Range some) {
      for (size_t index = some.begin; index < some.end; ++index)
        output[index] = static_cast<float>(static_cast<int32_t>(split_mix(state, index) >> 40)) * 0x1p-24F;
    });
    return kSuccess;
  }
};

}  // namespace

constinit decltype(kRandom) kRandom({
    .inputs = {kReadForShape, kData},
    .check = check,
    .infer = infer,
    .lower = lower_to<RandomStep>,
});

}  // namespace weebill::graph
