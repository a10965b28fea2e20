#include "graph/primitives/pad.h"

#include "base/float_mode.h"
#include "graph/primitives/support/checks.h"
#include "graph/step.h"
#include "operators/elementwise/tensor_type.h"
#include "operators/move/pad.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) {
  using enum Element;
  return require_one_type(node, {kFloat, kHalf, kBFloat16, kInt8, kUint8, kInt32});
}

Status infer(NodeRef node) {
  const auto& pad = node.attributes<PadAttributes>();
  Shape shape;
  WEEBILL_TRY(require_rank(node, pad.rank, shape));
  for (size_t axis = 0; axis < pad.rank; ++axis) {
    if (!(CheckedSize(pad.before[axis]) + pad.after[axis]).fits())
      return invalid("the padding of axis %zu overflows", axis);
    shape[axis] = add_sizes(shape[axis], pad.before[axis] + pad.after[axis]);
  }
  node.output().shape = shape;
  return kSuccess;
}

bool permute(NodeRef node, TransposeAttributes& order) {
  auto& pad = node.attributes<PadAttributes>();
  const PadAttributes old = pad;
  for (size_t axis = 0; axis < order.rank && pad.rank == order.rank; ++axis) {
    pad.before[order.order[axis]] = old.before[axis];
    pad.after[order.order[axis]] = old.after[axis];
  }
  return pad.rank == order.rank;
}

class PadStep final : public OperatorStep<ConstantPad> {
  Status create(NodeRef node, const Settings& /*settings*/) override {
    const xnn_quantization_params quantization = node.output().type.quantization();
    TensorType type;
    WEEBILL_TRY(type.describe("output", node.output().type.datatype(), &quantization));
    uint32_t element = 0;
    const KernelFloatMode mode;
    type.narrow(1, &node.attributes<PadAttributes>().value, &element);
    return op_.create(type.bytes(), &element);
  }

  Status reshape(ShapedNode node) override {
    const auto& pad = node.attributes<PadAttributes>();
    return op_.reshape(pad.rank, node.input().shape.sizes, pad.before, pad.after);
  }
};

/// Only 0 is sure to lie on a step.
Quantization quantization(const NodeRef& node, Element /*element*/) {
  return node.attributes<PadAttributes>().value == 0 ? Quantization::kSelects : Quantization::kIfAsked;
}

}  // namespace

constinit decltype(kPad) kPad({
    .check = check,
    .infer = infer,
    .lower = lower_to<PadStep>,
    .quantization = quantization,
    .permute = permute,
});

}  // namespace weebill::graph
