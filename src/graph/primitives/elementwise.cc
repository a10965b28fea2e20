#include "graph/primitives/elementwise.h"

#include "graph/primitives/support/axes.h"
#include "graph/primitives/support/checks.h"
#include "graph/step.h"
#include "operators/elementwise/binary.h"
#include "operators/elementwise/dynamic_quantization.h"
#include "operators/elementwise/unary.h"
#include "operators/reduction/softmax.h"
#include "operators/validation.h"

namespace weebill::graph {
namespace {

Status infer_same(NodeRef node) {
  node.output().shape = node.input().shape;
  return kSuccess;
}

size_t line_elements(NodeRef node) { return node.output().shape.product(2, 4); }

Status check_unary(NodeRef node) {
  const auto [operation, params] = node.attributes<UnaryAttributes>();
  const xnn_datatype input = node.input().type.datatype();
  const xnn_datatype output = node.output().type.datatype();
  if (input == xnn_datatype_invalid || output == xnn_datatype_invalid ||
      (input != output && operation != xnn_unary_convert)) {
    return refuse_types(node);
  }
  return operation == xnn_unary_clamp ? require_output_range(params.clamp.min, params.clamp.max) : kSuccess;
}

class UnaryStep final : public OperatorStep<Unary> {
  Status create(NodeRef node, const Settings& /*settings*/) override {
    const auto& [operation, params] = node.attributes<UnaryAttributes>();
    const xnn_quantization_params input = node.input().type.quantization();
    const xnn_quantization_params output = node.output().type.quantization();
    return op_.create(operation, node.input().type.datatype(), node.output().type.datatype(), &params, &input, &output);
  }

  Status reshape(NodeRef node) override { return op_.reshape(node.output().shape.elements(), 1, 1, 1); }

  StripRule strip_rule(NodeRef node) const override {
    return node.input().type.bits() == node.output().type.bits() ? StripRule{StripRule::Kind::kElementwise}
                                                                 : StripRule{};
  }

  void run_strip(NodeRef node, size_t /*operand*/, const Strip& strip) const override {
    op_.compute(strip.lines.size() * line_elements(node), strip.input, strip.output);
  }
};

Status check_binary(NodeRef node) {
  const xnn_datatype type = node.output().type.datatype();
  const bool agree = node.input(0).type.datatype() == type && node.input(1).type.datatype() == type;
  return agree && type != xnn_datatype_invalid ? kSuccess : refuse_types(node);
}

Status infer_binary(NodeRef node) { return broadcast(node.input(0).shape, node.input(1).shape, node.output().shape); }

class BinaryStep final : public OperatorStep<Binary> {
  Status create(NodeRef node, const Settings& /*settings*/) override {
    const xnn_quantization_params a = node.input(0).type.quantization();
    const xnn_quantization_params b = node.input(1).type.quantization();
    const xnn_quantization_params output = node.output().type.quantization();
    return op_.create(node.attributes<xnn_binary_operator>(), node.output().type.datatype(), &a, &b, &output);
  }

  Status reshape(NodeRef node) override {
    const Shape& a = node.input(0).shape;
    const Shape& b = node.input(1).shape;
    return op_.reshape(a.rank, a.sizes, b.rank, b.sizes);
  }

  Status setup(NodeRef node) override { return op_.setup(node.input(0).data, node.input(1).data, node.output().data); }

  StripRule strip_rule(NodeRef node) const override {
    return node.input(0).shape == node.input(1).shape ? StripRule{StripRule::Kind::kElementwise} : StripRule{};
  }

  void run_strip(NodeRef node, size_t operand, const Strip& strip) const override {
    const Value& other = node.input(1 - operand);
    const size_t line = strip.image * other.shape[1] + strip.lines.begin;
    const std::byte* lines = at(other.data, line * line_elements(node) * other.type.bytes());
    op_.compute(strip.lines.size() * line_elements(node), operand == 0 ? strip.input : lines,
                operand == 0 ? lines : strip.input, strip.output);
  }
};

Status check_quantize(NodeRef node) {
  return node.input().type.is_float() && node.output().type.scaling == Scaling::kDynamic ? kSuccess
                                                                                         : refuse_types(node);
}

class QuantizeStep final : public OperatorStep<DynamicQuantization> {
  Status create(NodeRef node, const Settings& /*settings*/) override {
    return op_.create(node.input().type.datatype());
  }

  Status reshape(NodeRef node) override {
    const size_t rows = node.output().quantization_count();
    const size_t channels = node.output().shape.elements() / rows;
    return op_.reshape(rows, channels, channels, channels);
  }

  Status setup(NodeRef node) override {
    return op_.setup(node.input().data, at<int8_t>(node.output().data), node.output().quantizations());
  }
};

Status check_softmax(NodeRef node) {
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

  Status reshape(NodeRef node) override {
    const size_t channels = node.input().shape.from_end(0);
    return op_.reshape(channels, channels, channels, node.input().shape.elements() / channels);
  }
};

}  // namespace

constinit const OpWith<UnaryAttributes> kUnary{permutable(
    permute_nothing, {"unary", OpKind::kUnary, check_unary, infer_same, lower_to<UnaryStep>, kWorksInPlace})};
constinit const OpWith<xnn_binary_operator> kBinary{permutable(
    permute_nothing, {"binary", OpKind::kBinary, check_binary, infer_binary, lower_to<BinaryStep>, kWorksInPlace})};
constinit const OpWith<NoAttributes> kQuantizeDynamically{
    {"dynamic quantization", OpKind::kOther, check_quantize, infer_same, lower_to<QuantizeStep>}};
constinit const OpWith<NoAttributes> kSoftmax{
    {"softmax", OpKind::kSoftmax, check_softmax, infer_same, lower_to<SoftmaxStep>, kWorksInPlace}};

}  // namespace weebill::graph
