#include "graph/primitives/shape_of.h"

#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) { return is_index(node.output().type) ? kSuccess : refuse_types(node); }

Status infer(NodeRef node) {
  const size_t rank = node.attributes<TransposeAttributes>().rank;
  const Shape* input = node.input().shape.ranked();
  node.output().shape = {input != nullptr ? input->rank : kUnknown};
  return rank == 0 ? kSuccess : require_shape("the input", node.input().shape, Shape::unknown(rank));
}

bool permute(NodeRef node, TransposeAttributes& order) {
  auto& own = node.attributes<TransposeAttributes>();
  if (own.rank != 0) return false;
  own = std::exchange(order, {});
  return true;
}

class ShapeOfStep final : public Step {
  Status run(ShapedNode node, const Threads& /*threads*/) override {
    const auto& [rank, order] = node.attributes<TransposeAttributes>();
    const Shape& shape = node.input().shape;
    for (size_t axis = 0; axis < shape.rank; ++axis) {
      set_number(node.output(), axis, static_cast<int64_t>(shape[rank == 0 ? axis : order[axis]]));
    }
    return kSuccess;
  }
};

}  // namespace

constinit decltype(kShapeOf) kShapeOf({
    .traits = kReadsOnlyShapes,
    .check = check,
    .infer = infer,
    .lower = lower_to<ShapeOfStep>,
    .permute = permute,
});

}  // namespace weebill::graph
