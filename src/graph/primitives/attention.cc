#include "graph/primitives/attention.h"

#include "graph/primitives/support/checks.h"
#include "graph/step.h"
#include "operators/attention/attention.h"
#include "operators/attention/rope.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) { return require_one_type(node, {Element::kFloat, Element::kHalf}); }

bool is_half(NodeRef node) { return node.output().type.element == Element::kHalf; }

Status infer_attention(NodeRef node) {
  const Shape& query = node.input(0).shape;
  const Shape& key = node.input(1).shape;
  if (query.rank < 3) return invalid("the query is %s, and must have 3 dimensions or more", query.text().c_str());
  Shape expected = query.first(query.rank - 3);
  if (key.rank == query.rank) expected.push(key.from_end(2));
  expected.push(key.from_end(1));
  expected.push(query.from_end(0));
  WEEBILL_TRY(require_shape("the key", key, expected));
  expected[expected.rank - 1] = kUnknown;
  WEEBILL_TRY(require_shape("the value", node.input(2).shape, expected));
  WEEBILL_TRY(require_shape("the scale", node.input(3).shape, {query.from_end(0)}));
  WEEBILL_TRY(require_shape("the mask", node.input(4).shape, {query.from_end(1), key.from_end(1)}));
  node.output().shape = query.first(query.rank - 1);
  node.output().shape.push(node.input(2).shape.from_end(0));
  return kSuccess;
}

class AttentionStep final : public OperatorStep<Attention> {
  Status create(NodeRef node, const Settings& /*settings*/) override {
    using namespace gemm_types;
    const xnn_attention_logits_cap_tanh_params params = {node.attributes<AttentionAttributes>().cap};
    return op_.create(is_half(node) ? &kF32F16 : &kF32, is_half(node) ? &kF32F16ToF16 : &kF32,
                      params.cap == 0 ? xnn_attention_logits_cap_type_none : xnn_attention_logits_cap_type_tanh,
                      &params);
  }

  Status reshape(NodeRef node) override {
    const Shape& query = node.input(0).shape;
    const Shape& key = node.input(1).shape;
    return op_.reshape({query.product(0, query.rank - 3), query.from_end(2), query.from_end(1),
                        key.rank == query.rank ? key.from_end(2) : 1, key.from_end(1), query.from_end(0),
                        node.output().shape.from_end(0)});
  }

  Status setup(NodeRef node) override {
    return op_.setup(node.input(0).data, node.input(1).data, node.input(2).data, node.input(3).data, node.input(4).data,
                     node.output().data);
  }
};

Status check_products(NodeRef node) {
  return node.input().type.element == Element::kFloat ? check(node) : refuse_types(node);
}

Status infer_products(NodeRef node) {
  const Shape& query = node.input(0).shape;
  const Shape& key = node.input(1).shape;
  const Shape& value = node.input(2).shape;
  const Shape mask = node.has_input(3) ? node.input(3).shape : Shape{key.from_end(0)};
  Shape& output = node.output().shape;
  output = {};
  for (const Shape& shape : {query, key, value, mask})
    WEEBILL_TRY(broadcast(output, shape.first(subtract_or_zero(shape.rank, 2)), output));
  if (output.rank > 2 || sizes_differ(query.from_end(0), key.from_end(1)) ||
      sizes_differ(key.from_end(0), value.from_end(1)) || sizes_differ(mask.from_end(0), key.from_end(0)) ||
      (mask.from_end(1) != 1 && sizes_differ(mask.from_end(1), query.from_end(1)))) {
    return invalid("the query %s, the key %s, the value %s and the mask %s don't fit", query.text().c_str(),
                   key.text().c_str(), value.text().c_str(), mask.text().c_str());
  }
  output.push(query.from_end(1));
  output.push(value.from_end(0));
  return kSuccess;
}

class ProductAttentionStep final : public OperatorStep<Attention> {
  Status create(NodeRef /*node*/, const Settings& /*settings*/) override {
    return op_.create(&gemm_types::kF32, &gemm_types::kF32, xnn_attention_logits_cap_type_none, nullptr);
  }

  Status reshape(NodeRef node) override {
    const auto steps = [](const Shape& shape) {
      return AttentionLayout::Steps{shape.from_end(3) == 1 ? 0 : shape.from_end(2), shape.from_end(2) == 1 ? 0U : 1U};
    };
    const Shape& key = node.input(1).shape;
    const Shape& output = node.output().shape;
    const Shape mask = node.has_input(3) ? node.input(3).shape : Shape();
    WEEBILL_TRY(scales_.assign(key.from_end(1), node.attributes<ProductAttentionAttributes>().scale));
    WEEBILL_TRY(zeros_.resize(key.from_end(0)));
    return op_.reshape(
        {output.from_end(3), output.from_end(2), output.from_end(1), output.from_end(2), key.from_end(0),
         key.from_end(1), output.from_end(0)},
        {steps(node.input(0).shape), steps(key), steps(node.input(2).shape), steps(mask), mask.from_end(1), true});
  }

  Status setup(NodeRef node) override {
    return op_.setup(node.input(0).data, node.input(1).data, node.input(2).data, scales_.begin(),
                     node.has_input(3) ? node.input(3).data : zeros_.begin(), node.output().data);
  }

  double multiply_adds(NodeRef node) const override {
    const Shape& output = node.output().shape;
    return static_cast<double>(output.product(0, output.rank - 1)) *
           static_cast<double>(zeros_.size() * (scales_.size() + output.from_end(0)));
  }

  Array<float> scales_;
  Array<float> zeros_;
};

Status infer_rope(NodeRef node) {
  const Shape& input = node.input().shape;
  const Shape& weights = node.input(1).shape;
  const size_t tokens = input[1] == kUnknown ? kUnknown : std::max(input[1], weights.from_end(1));
  node.output().shape = input;
  return require_shape("the tensor of weights", weights, {tokens, input[3]});
}

class RopeStep final : public OperatorStep<Rope> {
  Status create(NodeRef node, const Settings& /*settings*/) override {
    return op_.create(is_half(node) ? &RopeKernels::f16 : &RopeKernels::f32, node.output().type.bytes());
  }

  Status reshape(NodeRef node) override {
    const Shape& input = node.input().shape;
    return op_.reshape(input[0], input[1], input[2], input[3]);
  }

  Status setup(NodeRef node) override { return op_.setup(node.input().data, node.input(1).data, node.output().data); }
};

}  // namespace

constinit const OpWith<AttentionAttributes> kAttention{
    {"attention", OpKind::kOther, check, infer_attention, lower_to<AttentionStep>}};
constinit const OpWith<ProductAttentionAttributes> kProductAttention{
    {"attention", OpKind::kOther, check_products, infer_products, lower_to<ProductAttentionStep>}};
constinit const OpWith<NoAttributes> kRope{{"RoPE", OpKind::kOther, check, infer_rope, lower_to<RopeStep>, 0, 4}};

}  // namespace weebill::graph
