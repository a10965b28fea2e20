// The activation functions, Clip, Dropout and the softmaxes.
#include <cfloat>

#include "formats/onnx/operators/operators.h"
#include "microkernels/elementwise/unary.h"

namespace weebill::formats::onnx {
namespace {

/// log(1 + exp(x)), in a form that neither overflows nor loses a small result.
Tensor softplus(Tensor x) {
  return clamp(x, {.min = 0}) + log_of_one_plus(unary(xnn_unary_exp, unary(xnn_unary_negate, unary(xnn_unary_abs, x))));
}

Results celu(Call& c) {
  const float alpha = c.real("alpha", 1);
  if (alpha == 0) refuse("its alpha is 0");
  if (alpha > 0) return unary(xnn_unary_elu, c[0] / alpha, 1) * alpha;
  // ELU keeps the digits of a small exp(t) − 1, but only for a negative t.
  const Tensor t = clamp(c[0], {.max = 0}) / -alpha;
  return clamp(c[0], {.min = 0}) + unary(xnn_unary_elu, t, -alpha) / unary(xnn_unary_exp, t);
}

Results clip_by_attributes(Call& c) {
  const float max = c.real("max", FLT_MAX);
  return clamp(c[0], {std::min(c.real("min", -FLT_MAX), max), max});
}

Results clip(Call& c) {
  const Tensor raised = c[1] ? maximum(c[0], as_scalar(c[1])) : c[0];
  return c[2] ? minimum(raised, as_scalar(c[2])) : raised;
}

Results dropout(Call& c) {
  constexpr std::string_view kSentence = "training mode is not supported";
  c.ignore({"ratio", "seed"});
  Tensor y = c[0];
  Tensor kept = c.builder.scalar(1, c.opset < 10 ? y.element() : Element::kBool);
  if (c[2] && c[2].number() != 0 && !(c[1] && c[1].number() == 0)) {
    const Tensor infers = equal(c[2], 0);
    const Tensor drops_nothing = c[1] ? maximum(infers, equal(c[1], 0)) : infers;
    if (drops_nothing.number() == 0) unsupported(kSentence);
    kept = assertion(drops_nothing, kSentence);
    y = y * cast(kept, y.element());
  }
  return Tensors{y, c.wants(1) ? expand(kept, shape_of(y)) : Tensor()};
}

/// Before opset 13, the axis and all after it count as one.
template <Tensor (*kFunction)(Tensor, int64_t)>
Results over_axis(Call& c) {
  if (c.opset >= 13) return kFunction(c[0], c.integer("axis", -1));
  const int64_t axis = c.integer("axis", 1);
  if (c[0].shape().is_last_axis(axis)) return kFunction(c[0], -1);
  return reshape(kFunction(flatten(c[0], {axis}), -1), shape_of(c[0]));
}

constexpr Translation kTranslations[] = {
    {"Celu", celu},
    {"Clip", clip_by_attributes, up_to(10)},
    {"Clip", clip, since(11)},
    {"Dropout", dropout},
    {"Elu", [](Call& c) -> Results { return activate("Elu", c[0], c.real("alpha", 1), 0); }},
    {"Gelu",
     [](Call& c) -> Results {
       return unary(c.choice("approximate", {"none", "tanh"}) == 0 ? xnn_unary_gelu : kUnaryTanhGelu, c[0]);
     }},
    {"HardSigmoid",
     [](Call& c) -> Results { return activate("HardSigmoid", c[0], c.real("alpha", 0.2F), c.real("beta", 0.5F)); }},
    {"HardSwish", [](Call& c) -> Results { return unary(xnn_unary_hardswish, c[0]); }},
    {"LeakyRelu", [](Call& c) -> Results { return activate("LeakyRelu", c[0], c.real("alpha", 0.01F), 0); }},
    {"LogSoftmax", over_axis<log_softmax>},
    {"Mish", [](Call& c) -> Results { return c[0] * unary(xnn_unary_tanh, softplus(c[0])); }},
    {"PRelu", [](Call& c) -> Results { return prelu(c[0], ensure_within(c[1], c[0])); }},
    {"Relu", [](Call& c) -> Results { return activate("Relu", c[0], 0, 0); }},
    {"Selu",
     [](Call& c) -> Results {
       return unary(xnn_unary_elu, c[0], c.real("alpha", 1.67326319F)) * c.real("gamma", 1.05070102F);
     }},
    {"Sigmoid", [](Call& c) -> Results { return activate("Sigmoid", c[0], 0, 0); }},
    {"Softmax", over_axis<softmax>},
    {"Softplus", [](Call& c) -> Results { return softplus(c[0]); }},
    {"Softsign", [](Call& c) -> Results { return activate("Softsign", c[0], 0, 0); }},
    {"Swish", [](Call& c) -> Results { return activate("Swish", c[0], c.real("alpha", 1), 0); }},
    {"Tanh", [](Call& c) -> Results { return activate("Tanh", c[0], 0, 0); }},
};

}  // namespace

Translations activation_translations() { return kTranslations; }

Tensor activate(std::string_view type, Tensor x, float alpha, float beta) {
  if (type == "Sigmoid") return unary(xnn_unary_sigmoid, x);
  if (type == "Tanh") return unary(xnn_unary_tanh, x);
  if (type == "Relu") return clamp(x, {.min = 0});
  if (type == "LeakyRelu") return unary(xnn_unary_leaky_relu, x, alpha);
  if (type == "Elu") return unary(xnn_unary_elu, x, alpha);
  if (type == "HardSigmoid") return clamp(x * alpha + beta, {0, 1});
  if (type == "Softsign") return x / (unary(xnn_unary_abs, x) + 1);
  if (type == "Softplus") return softplus(x);
  if (type == "Swish") return x * unary(xnn_unary_sigmoid, alpha == 1 ? x : x * alpha);
  if (type == "Affine") return x * alpha + beta;
  if (type == "ScaledTanh") return unary(xnn_unary_tanh, x * beta) * alpha;
  if (type == "ThresholdedRelu") return where(less(x, alpha), 0, x);
  unsupported("the activation ", type, " is not supported");
}

}  // namespace weebill::formats::onnx
