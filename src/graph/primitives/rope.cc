#include "graph/primitives/rope.h"

#include "graph/primitives/support/checks.h"
#include "graph/step.h"
#include "operators/attention/rope.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) { return require_one_type(node, {Element::kFloat, Element::kHalf}); }

Status infer(RankedNode node) {
  const Shape& input = node.input().shape;
  const Shape& weights = node.input(1).shape;
  const size_t tokens = input[1] == kUnknown ? kUnknown : std::max(input[1], weights.from_end(1));
  node.output().shape = input;
  return require_shape("the tensor of weights", weights, {tokens, input[3]});
}

class RopeStep final : public OperatorStep<Rope> {
  Status create(NodeRef node, const Settings& /*settings*/) override {
    return op_.create(node.output().type.element == Element::kHalf ? &RopeKernels::f16 : &RopeKernels::f32,
                      node.output().type.bytes());
  }

  Status reshape(ShapedNode node) override {
    const Shape& input = node.input().shape;
    return op_.reshape(input[0], input[1], input[2], input[3]);
  }

  Status setup(ShapedNode node) override {
    return op_.setup(node.input().data, node.input(1).data, node.output().data);
  }
};

}  // namespace

constinit decltype(kRope) kRope({
    .inputs = {kData, kData},
    .input_rank = 4,
    .check = check,
    .infer = infer,
    .lower = lower_to<RopeStep>,
});

}  // namespace weebill::graph
