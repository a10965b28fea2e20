#include "formats/onnx/call.h"
#include "microkernels/elementwise/unary.h"

namespace weebill::formats::onnx {
namespace {

template <xnn_unary_operator kOperation>
Results of_one(Call& c) {
  return unary(kOperation, c[0]);
}

template <Elementwise kOperation>
Results of_two(Call& c) {
  return binary(kOperation, c[0], c[1]);
}

Tensor of_all(Elementwise operation, const Call& c) {
  Tensor result = c[0];
  for (size_t index = 1; index < c.inputs.size(); ++index) result = binary(operation, result, c[index]);
  return result;
}

/// log(1 + exp(x)), in a form that neither overflows nor loses a small result.
Tensor softplus(Tensor x) {
  return clamp(x, {.min = 0}) + log_of_one_plus(unary(xnn_unary_exp, unary(xnn_unary_negate, unary(xnn_unary_abs, x))));
}

Results clip(Call& c) {
  if (c.opset < 11) return clamp(c[0], {c.real("min", -INFINITY), c.real("max", INFINITY)});
  const Tensor raised = c[1] ? maximum(c[0], c[1]) : c[0];
  return c[2] ? minimum(raised, c[2]) : raised;
}

Results is_infinite(Call& c) {
  const Tensor low = equal(c[0], c.flag("detect_negative", true) ? -INFINITY : NAN);
  return maximum(low, equal(c[0], c.flag("detect_positive", true) ? INFINITY : NAN));
}

Results dropout(Call& c) {
  c.ignore({"ratio", "seed"});
  if (c[2] && c[2].number() != 0) unsupported("training mode is not supported");
  return Tensors{c[0], c.wants(1)
                           ? expand(c.builder.scalar(1, c.opset < 10 ? c[0].element() : Element::kBool), shape_of(c[0]))
                           : Tensor()};
}

Tensor cast_to(Call& c, Element element) {
  c.ignore({"saturate", "round_mode"});  // They are for 8-bit floats.
  return cast(c[0], element);
}

constexpr Translation kTranslations[] = {
    {"Abs", of_one<xnn_unary_abs>},
    {"Ceil", of_one<xnn_unary_ceiling>},
    {"Cos", of_one<xnn_unary_cosine>},
    {"Exp", of_one<xnn_unary_exp>},
    {"Floor", of_one<xnn_unary_floor>},
    {"HardSwish", of_one<xnn_unary_hardswish>},
    {"Log", of_one<xnn_unary_log>},
    {"Neg", of_one<xnn_unary_negate>},
    {"Round", of_one<xnn_unary_bankers_rounding>},
    {"Sigmoid", of_one<xnn_unary_sigmoid>},
    {"Sign", of_one<xnn_unary_sign>},
    {"Sin", of_one<xnn_unary_sine>},
    {"Sqrt", of_one<xnn_unary_square_root>},
    {"Tanh", of_one<xnn_unary_tanh>},
    {"Add", of_two<Elementwise::kAdd>},
    {"Sub", of_two<Elementwise::kSubtract>},
    {"Mul", of_two<Elementwise::kMultiply>},
    {"Div", of_two<Elementwise::kDivide>},
    {"Equal", of_two<Elementwise::kEqual>},
    {"Less", of_two<Elementwise::kLess>},
    {"LessOrEqual", of_two<Elementwise::kLessOrEqual>},
    {"And", of_two<Elementwise::kMinimum>},
    {"Or", of_two<Elementwise::kMaximum>},
    {"Xor", of_two<Elementwise::kNotEqual>},
    {"Cast", [](Call& c) -> Results { return cast_to(c, element_of(c.integer("to", 0))); }, {}, kKeepsHalves},
    {"CastLike", [](Call& c) -> Results { return cast_to(c, c[1].element()); }, {}, kKeepsHalves},
    {"Celu",
     [](Call& c) -> Results { return unary(xnn_unary_elu, c[0] / c.real("alpha", 1), 1) * c.real("alpha", 1); }},
    {"Clip", clip},
    {"Dropout", dropout},
    {"Elu", [](Call& c) -> Results { return activate("Elu", c[0], c.real("alpha", 1), 0); }},
    {"Erf", [](Call& c) -> Results { return apply(graph::kGenericElementwise, Elementwise::kErf, {c[0]}); }},
    {"Gelu",
     [](Call& c) -> Results {
       return unary(c.choice("approximate", {"none", "tanh"}) == 0 ? xnn_unary_gelu : kUnaryTanhGelu, c[0]);
     }},
    {"Greater", [](Call& c) -> Results { return less(c[1], c[0]); }},
    {"GreaterOrEqual", [](Call& c) -> Results { return binary(Elementwise::kLessOrEqual, c[1], c[0]); }},
    {"HardSigmoid",
     [](Call& c) -> Results { return activate("HardSigmoid", c[0], c.real("alpha", 0.2F), c.real("beta", 0.5F)); }},
    {"Identity", [](Call& c) -> Results { return Operand(c[0]).tensor; }},
    {"IsInf", is_infinite},
    {"IsNaN", [](Call& c) -> Results { return binary(Elementwise::kNotEqual, c[0], c[0]); }},
    {"LeakyRelu", [](Call& c) -> Results { return activate("LeakyRelu", c[0], c.real("alpha", 0.01F), 0); }},
    {"Max", [](Call& c) -> Results { return of_all(Elementwise::kMaximum, c); }},
    {"Min", [](Call& c) -> Results { return of_all(Elementwise::kMinimum, c); }},
    {"Sum", [](Call& c) -> Results { return of_all(Elementwise::kAdd, c); }},
    {"Mean", [](Call& c) -> Results { return of_all(Elementwise::kAdd, c) / static_cast<double>(c.inputs.size()); }},
    {"Mish", [](Call& c) -> Results { return c[0] * unary(xnn_unary_tanh, softplus(c[0])); }},
    {"Mod",
     [](Call& c) -> Results {
       return binary(c.flag("fmod") ? Elementwise::kRemainder : Elementwise::kModulus, c[0], c[1]);
     }},
    {"Not", [](Call& c) -> Results { return equal(c[0], 0); }},
    {"Pow", [](Call& c) -> Results { return power(c[0], c[1]); }},
    {"PRelu", [](Call& c) -> Results { return prelu(c[0], c[1]); }},
    {"Reciprocal", [](Call& c) -> Results { return 1 / c[0]; }},
    {"Relu", [](Call& c) -> Results { return activate("Relu", c[0], 0, 0); }},
    {"Selu",
     [](Call& c) -> Results {
       return unary(xnn_unary_elu, c[0], c.real("alpha", 1.67326319F)) * c.real("gamma", 1.05070102F);
     }},
    {"Softplus", [](Call& c) -> Results { return softplus(c[0]); }},
    {"Softsign", [](Call& c) -> Results { return activate("Softsign", c[0], 0, 0); }},
    {"Where", [](Call& c) -> Results { return where(c[0], c[1], c[2]); }},
};

}  // namespace

std::span<const Translation> elementwise_translations() { return kTranslations; }

Tensor activate(std::string_view type, Tensor x, float alpha, float beta) {
  if (type == "Sigmoid") return unary(xnn_unary_sigmoid, x);
  if (type == "Tanh") return unary(xnn_unary_tanh, x);
  if (type == "Relu") return clamp(x, {.min = 0});
  if (type == "LeakyRelu") return unary(xnn_unary_leaky_relu, x, alpha);
  if (type == "Elu") return unary(xnn_unary_elu, x, alpha);
  if (type == "HardSigmoid") return clamp(x * alpha + beta, {0, 1});
  if (type == "Softsign") return x / (unary(xnn_unary_abs, x) + 1);
  if (type == "Softplus") return softplus(x);
  if (type == "Affine") return x * alpha + beta;
  if (type == "ScaledTanh") return unary(xnn_unary_tanh, x * beta) * alpha;
  if (type == "ThresholdedRelu") return where(less(x, alpha), 0, x);
  unsupported("the activation ", type, " is not supported");
}

}  // namespace weebill::formats::onnx
