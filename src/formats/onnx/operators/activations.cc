// The activation functions, Clip, Dropout and the softmaxes.
#include <cfloat>

#include "builder/indexing.h"
#include "formats/onnx/operators/operators.h"
#include "graph/primitives/top_k.h"
#include "microkernels/elementwise/unary.h"

namespace weebill::formats::onnx {
namespace {

/// log(1 + exp(x)), in a form that neither overflows nor loses a small result.
Results celu(Call& c) {
  const float alpha = c.real("alpha", 1);
  if (alpha == 0) refuse("its alpha is 0");
  if (alpha > 0) return unary(xnn_unary_elu, c[0] / alpha, 1) * alpha;
  // ELU keeps the digits of a small exp(t) − 1, but only for a negative t.
  const Tensor t = clamp(c[0], {.max = 0}) / -alpha;
  return clamp(c[0], {.min = 0}) + unary(xnn_unary_elu, t, -alpha) / unary(xnn_unary_exp, t);
}

Results clip_by_attributes(Call& c) {
  const float largest = c[0].type().is_float() ? FLT_MAX : INFINITY;
  const float max = c.real("max", largest);
  return clamp(c[0], {std::min(c.real("min", -largest), max), max});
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

Results gelu(Call& c) {
  return unary(c.choice("approximate", {"none", "tanh"}) == 0 ? xnn_unary_gelu : kUnaryTanhGelu, c[0]);
}

Results swish(Call& c) { return activate("Swish", c[0], c.real("alpha", 1), 0); }

template <Results (*kGate)(Call&)>
Results gated(Call& c) {
  return kGate(c)[0] * ensure_shape(c[1], shape_of(c[0]));
}

Results parametric_relu(Call& c) {
  const bool is_per_channel = c.opset < 7 && c[1].shape().has_rank(1) && !c[0].shape().has_rank(1);
  return prelu(c[0], is_per_channel ? along_axis(c[1], c[0], 1) : ensure_within(c[1], c[0]));
}

Results shrink(Call& c) {
  const Tensor x = cast(c[0], c[0].type().is_real() ? c[0].element() : Element::kDouble);
  const float limit = c.real("lambd", 0.5F);
  const float bias = c.real("bias", 0);
  // FP64 doesn't hold every integer.
  const Tensor y = bias == std::trunc(bias) ? c[0] : x;
  return cast(where(less(x, -limit), y + bias, where(less(limit, x), y - bias, 0)), c[0].element());
}

Results with_two_numbers(Call& c) {
  return activate(c.node.type, c[0], c.real("alpha", 1), c.real("beta", c.node.type == "Affine" ? 0 : 1));
}

Tensor hardmax(Tensor x, int64_t axis) {
  const auto narrow_axis = static_cast<int32_t>(std::clamp<int64_t>(axis, INT32_MIN, INT32_MAX));
  const Tensor never_empty = with_length(x, axis, maximum(size_of(x, axis), 1));
  const Tensor places = apply(graph::kArgExtreme, {narrow_axis, 1, 0}, {never_empty}, Type{Element::kInt64});
  return cast(one_hot(squeeze(places, {axis}), size_of(x, axis), axis), x.element());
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
    {"GeGLU", gated<gelu>},
    {"Gelu", gelu},
    {"Hardmax", over_axis<hardmax>},
    {"HardSigmoid",
     [](Call& c) -> Results { return activate("HardSigmoid", c[0], c.real("alpha", 0.2F), c.real("beta", 0.5F)); }},
    {"HardSwish", [](Call& c) -> Results { return unary(xnn_unary_hardswish, c[0]); }},
    {"LeakyRelu", [](Call& c) -> Results { return activate("LeakyRelu", c[0], c.real("alpha", 0.01F), 0); }},
    {"LogSoftmax", over_axis<log_softmax>},
    {"Mish", [](Call& c) -> Results { return c[0] * unary(xnn_unary_tanh, softplus(c[0])); }},
    {"PRelu", parametric_relu},
    {"Relu", [](Call& c) -> Results { return activate("Relu", c[0], 0, 0); }},
    {"Selu",
     [](Call& c) -> Results {
       return unary(xnn_unary_elu, c[0], c.real("alpha", 1.67326319F)) * c.real("gamma", 1.05070102F);
     }},
    {"Shrink", shrink},
    {"Sigmoid", [](Call& c) -> Results { return activate("Sigmoid", c[0], 0, 0); }},
    {"Softmax", over_axis<softmax>},
    {"Softplus", [](Call& c) -> Results { return softplus(c[0]); }},
    {"Softsign", [](Call& c) -> Results { return activate("Softsign", c[0], 0, 0); }},
    {"SwiGLU", gated<swish>},
    {"Swish", swish},
    {"Tanh", [](Call& c) -> Results { return activate("Tanh", c[0], 0, 0); }},
    {"ThresholdedRelu", [](Call& c) -> Results { return where(less(c.real("alpha", 1), c[0]), c[0], 0); }},
    // These were experimental.
    {"Affine", with_two_numbers, up_to(9)},
    {"ParametricSoftplus", with_two_numbers, up_to(9)},
    {"ScaledTanh", with_two_numbers, up_to(9)},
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
  if (type == "ParametricSoftplus") return softplus(x * beta) * alpha;
  if (type == "Swish") return x * unary(xnn_unary_sigmoid, alpha == 1 ? x : x * alpha);
  if (type == "Affine") return x * alpha + beta;
  if (type == "ScaledTanh") return unary(xnn_unary_tanh, x * beta) * alpha;
  if (type == "ThresholdedRelu") return where(less(x, alpha), 0, x);
  unsupported("the activation ", type, " is not supported");
}

}  // namespace weebill::formats::onnx
