#include "graph/primitives/transpose.h"

#include "graph/primitives/support/checks.h"
#include "graph/step.h"
#include "operators/move/move.h"
#include "operators/validation.h"

namespace weebill::graph {
namespace {

class MoveStep : public OperatorStep<Transpose> {
  Status create(NodeRef node, const Settings& /*settings*/) final { return op_.create(node.output().type.bytes()); }
};

Status check_transpose(NodeRef node) {
  const auto& [rank, order] = node.attributes<TransposeAttributes>();
  WEEBILL_TRY(require_nonzero("num_dims", rank));
  for (size_t axis = 0; axis < rank; ++axis) {
    if (std::count(order, order + rank, axis) != 1) return invalid("the permutation must list axis %zu once", axis);
  }
  return require_movable(node);
}

Status infer_transpose(NodeRef node) {
  const auto& [rank, order] = node.attributes<TransposeAttributes>();
  Shape input;
  WEEBILL_TRY(require_rank(node, rank, input));
  Shape output;
  for (const size_t axis : std::span(order, rank)) output.push(input[axis]);
  node.output().shape = output;
  return kSuccess;
}

class TransposeStep final : public MoveStep {
  Status reshape(ShapedNode node) override {
    const auto& [rank, order] = node.attributes<TransposeAttributes>();
    return op_.reshape(rank, node.input().shape.sizes, order);
  }
};

Status check_shuffle(NodeRef node) {
  WEEBILL_TRY(require_nonzero("groups", node.attributes<ShuffleAttributes>().groups));
  return require_movable(node);
}

Status infer_shuffle(RankedNode node) {
  const auto [axis, groups] = node.attributes<ShuffleAttributes>();
  const Shape& shape = node.input().shape;
  node.output().shape = shape;
  if (axis < shape.rank && !leaves_remainder(shape[axis], groups)) return kSuccess;
  return invalid("the input is %s, and axis %u has no %u even groups", shape.text().c_str(), axis, groups);
}

bool permute_shuffle(NodeRef node, TransposeAttributes& order) {
  uint32_t& axis = node.attributes<ShuffleAttributes>().axis;
  if (axis >= order.rank) return false;
  axis = static_cast<uint32_t>(order.order[axis]);
  return true;
}

class ShuffleStep final : public MoveStep {
  Status reshape(ShapedNode node) override {
    const auto [axis, groups] = node.attributes<ShuffleAttributes>();
    const Shape& in = node.input().shape;
    const Shape grouped{in.product(0, axis), groups, in[axis] / groups, in.product(axis + 1, in.rank)};
    constexpr size_t kSwapMiddle[] = {0, 2, 1, 3};
    return op_.reshape(grouped.rank, grouped.sizes, kSwapMiddle);
  }
};

}  // namespace

constinit decltype(kTranspose) kTranspose({
    .check = check_transpose,
    .infer = infer_transpose,
    .lower = lower_to<TransposeStep>,
    .quantization = always<Quantization::kSelects>,
});

constinit decltype(kShuffle) kShuffle({
    .check = check_shuffle,
    .infer = infer_shuffle,
    .lower = lower_to<ShuffleStep>,
    .quantization = always<Quantization::kSelects>,
    .permute = permute_shuffle,
});

}  // namespace weebill::graph
