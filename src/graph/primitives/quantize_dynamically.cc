#include "graph/primitives/quantize_dynamically.h"

#include "graph/primitives/support/checks.h"
#include "graph/step.h"
#include "operators/elementwise/dynamic_quantization.h"

namespace weebill::graph {
namespace {

bool shares_range(NodeRef node) { return node.attributes<DynamicQuantizationAttributes>().shares_range; }

Status check(NodeRef node) {
  if (shares_range(node) && node.input().type.element != Element::kFloat) return refuse_types(node);
  return node.input().type.is_float() && node.output().type.scaling == Scaling::kDynamic ? kSuccess
                                                                                         : refuse_types(node);
}

class QuantizeStep final : public OperatorStep<DynamicQuantization> {
  Status create(NodeRef node, const Settings& /*settings*/) override {
    if (shares_range(node)) op_.share_range();
    return op_.create(node.input().type.datatype());
  }

  Status reshape(ShapedNode node) override {
    const size_t rows = node.output().value.quantization_count();
    const size_t channels = node.output().shape.elements() / rows;
    return op_.reshape(rows, channels, channels, channels);
  }

  Status setup(ShapedNode node) override {
    return op_.setup(node.input().data, at<int8_t>(node.output().data), node.output().value.quantizations());
  }
};

}  // namespace

constinit decltype(kQuantizeDynamically) kQuantizeDynamically({
    .check = check,
    .infer = infer_same_shape,
    .lower = lower_to<QuantizeStep>,
});

}  // namespace weebill::graph
