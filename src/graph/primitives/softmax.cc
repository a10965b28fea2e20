#include "graph/primitives/softmax.h"

#include "graph/primitives/support/checks.h"
#include "graph/step.h"
#include "operators/reduction/softmax.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) {
  const bool is_quantized =
      node.input().type.datatype() == xnn_datatype_quint8 && node.output().type.datatype() == xnn_datatype_quint8;
  const bool has_fixed_scale = node.output().type.scale == 0x1p-8F && node.output().type.zero_point == 0;
  return is_quantized && has_fixed_scale ? kSuccess : require_one_type(node, {Element::kFloat, Element::kHalf});
}

class SoftmaxStep final : public OperatorStep<Softmax> {
  Status create(NodeRef node, const Settings& /*settings*/) override {
    const Type& output = node.output().type;
    return output.is_float() ? op_.create(output.datatype())
                             : op_.create(node.input().type.scale, output.zero_point, output.scale);
  }

  Status reshape(ShapedNode node) override {
    const size_t channels = node.input().shape.from_end(0);
    return op_.reshape(channels, channels, channels, node.input().shape.elements() / channels);
  }
};

}  // namespace

constinit decltype(kSoftmax) kSoftmax({
    .traits = kWorksInPlace,
    .check = check,
    .infer = infer_same_shape,
    .lower = lower_to<SoftmaxStep>,
});

}  // namespace weebill::graph
