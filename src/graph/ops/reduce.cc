#include "graph/ops/reduce.h"

#include "graph/ops/checks.h"
#include "graph/step.h"
#include "operators/reduce.h"
#include "operators/validation.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) {
  WEEBILL_TRY(require_nonzero("num_reduction_axes", node.attributes<ReduceAttributes>().axis_count));
  const Type& input = node.input().type;
  const bool agree = input.datatype() == node.output().type.datatype();
  return agree && (input.is_float() || input.is_quantized_byte()) ? kSuccess : refuse_types(node);
}

Status infer(NodeRef node) {
  const auto& attributes = node.attributes<ReduceAttributes>();
  const Shape& input = node.input().shape;
  bool is_reduced[kMaxRank] = {};
  for (const int64_t listed : std::span(attributes.axes, attributes.axis_count)) {
    size_t axis = 0;
    WEEBILL_TRY(resolve_axis(listed, input.rank, axis));
    if (std::exchange(is_reduced[axis], true)) return invalid("axis %zu is reduced twice", axis);
  }
  Shape& output = node.output().shape;
  output = {};
  for (size_t axis = 0; axis < input.rank; ++axis) {
    if (!is_reduced[axis] || attributes.keeps_axes != 0) output.push(is_reduced[axis] ? 1 : input[axis]);
  }
  return kSuccess;
}

class ReduceStep final : public OperatorStep<Reduce> {
  Status create(NodeRef node, const Settings& /*settings*/) override {
    const xnn_quantization_params input = node.input().type.quantization();
    const xnn_quantization_params output = node.output().type.quantization();
    return op_.create(node.attributes<ReduceAttributes>().operation, node.output().type.datatype(), &input, &output);
  }

  Status reshape(NodeRef node) override {
    const auto& attributes = node.attributes<ReduceAttributes>();
    return op_.reshape(attributes.axis_count, attributes.axes, node.input().shape.rank, node.input().shape.sizes);
  }
};

}  // namespace

constinit const OpWith<ReduceAttributes> kReduce{{"reduce", OpKind::kOther, check, infer, lower_to<ReduceStep>}};

}  // namespace weebill::graph
