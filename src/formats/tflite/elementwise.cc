// The elementwise and reducing operators.
#include <algorithm>

#include "formats/tflite/call.h"
#include "graph/primitives/top_k.h"
#include "microkernels/elementwise/unary.h"

namespace weebill::formats::tflite {
namespace {

template <xnn_unary_operator kOperation>
Results of_one(Call& c) {
  return unary(kOperation, c[0]);
}

template <Elementwise kOperation>
Results of_two(Call& c) {
  return binary(kOperation, c[0], c[1]);
}

template <Elementwise kOperation, class Options>
Results arithmetic(Call& c) {
  c.fused<Options>();
  return of_two<kOperation>(c);
}

/// It takes the stored numbers as they are.
Results cast_stored(Call& c) {
  return reinterpret(cast(reinterpret(c.stored(0), {c.stored(0).element()}), c.output_types[0].element),
                     c.output_types[0]);
}

/// A vector of conditions picks along the first axis.
Results select(Call& c) {
  Tensor condition = c[0];
  while (condition.rank() != 0 && condition.rank() < c[1].rank()) condition = expand_dims(condition, {-1});
  return where(condition, c[1], c[2]);
}

template <Reduction kOperation>
Results reduction(Call& c) {
  Tensor axes = c.stored(1);
  if (std::optional<Integers> known = axes.integers(); known && c[0].shape().has_rank()) {
    // An axis may be listed twice.
    for (int64_t& axis : *known) axis += axis < 0 ? static_cast<int64_t>(c[0].rank()) : 0;
    std::ranges::sort(*known);
    known->erase(std::unique(known->begin(), known->end()), known->end());
    axes = c.builder.list(*known);
  }
  return reduce(kOperation, c[0], axes, c.options<schema::Reducer>().keeps_dims(), false);
}

template <bool kLargest>
Results arg_extreme(Call& c) {
  const auto axis = static_cast<int32_t>(c.constants(1, 1)[0]);
  return squeeze(apply(graph::kArgExtreme, {axis, kLargest, 0}, {c.stored(0)}, c.output_types[0]), {axis});
}

Results softmax_with_beta(Call& c) {
  const float beta = c.options<schema::Softmax>().beta();
  return softmax(beta == 1 ? c[0] : c[0] * beta, -1);
}

Results l2_normalization(Call& c) {
  c.fused<schema::L2Norm>();
  return c[0] /
         maximum(unary(xnn_unary_square_root, reduce(Reduction::kSum, unary(xnn_unary_square, c[0]), {-1})), 1e-6);
}

Results local_response(Call& c) {
  const auto& options = c.options<schema::LocalResponseNormalization>();
  return normalize_locally(c[0], -1, options.radius(), options.radius(), options.bias(), options.alpha(),
                           options.beta());
}

constexpr Translation kTranslations[] = {
    {"ABS", of_one<xnn_unary_abs>},
    {"CEIL", of_one<xnn_unary_ceiling>},
    {"COS", of_one<xnn_unary_cosine>},
    {"EXP", of_one<xnn_unary_exp>},
    {"FLOOR", of_one<xnn_unary_floor>},
    {"HARD_SWISH", of_one<xnn_unary_hardswish>},
    {"LOG", of_one<xnn_unary_log>},
    {"LOGISTIC", of_one<xnn_unary_sigmoid>},
    {"NEG", of_one<xnn_unary_negate>},
    {"ROUND", of_one<xnn_unary_bankers_rounding>},
    {"RSQRT", of_one<xnn_unary_reciprocal_square_root>},
    {"SIN", of_one<xnn_unary_sine>},
    {"SQRT", of_one<xnn_unary_square_root>},
    {"SQUARE", of_one<xnn_unary_square>},
    {"TANH", of_one<xnn_unary_tanh>},
    {"EQUAL", of_two<Elementwise::kEqual>},
    {"FLOOR_DIV", of_two<Elementwise::kFloorDivide>},
    {"LESS", of_two<Elementwise::kLess>},
    {"LESS_EQUAL", of_two<Elementwise::kLessOrEqual>},
    {"LOGICAL_AND", of_two<Elementwise::kMinimum>},
    {"LOGICAL_OR", of_two<Elementwise::kMaximum>},
    {"MAXIMUM", of_two<Elementwise::kMaximum>},
    {"MINIMUM", of_two<Elementwise::kMinimum>},
    {"NOT_EQUAL", of_two<Elementwise::kNotEqual>},
    {"ADD", arithmetic<Elementwise::kAdd, schema::Add>},
    {"SUB", arithmetic<Elementwise::kSubtract, schema::Sub>},
    {"MUL", arithmetic<Elementwise::kMultiply, schema::Mul>},
    {"DIV", arithmetic<Elementwise::kDivide, schema::Div>},
    {"MEAN", reduction<Reduction::kMean>},
    {"SUM", reduction<Reduction::kSum>},
    {"REDUCE_MAX", reduction<Reduction::kMaximum>},
    {"REDUCE_MIN", reduction<Reduction::kMinimum>},
    {"REDUCE_PROD", reduction<Reduction::kProduct>},
    {"RELU", [](Call& c) -> Results { return activate(schema::Activation::RELU, c[0]); }},
    {"RELU6", [](Call& c) -> Results { return activate(schema::Activation::RELU6, c[0]); }},
    {"RELU_N1_TO_1", [](Call& c) -> Results { return activate(schema::Activation::RELU_N1_TO_1, c[0]); }},
    {"ARG_MAX", arg_extreme<true>},
    {"ARG_MIN", arg_extreme<false>},
    {"CAST", cast_stored},
    {"DEQUANTIZE", [](Call& c) -> Results { return Operand(c[0]).tensor; }},
    {"QUANTIZE", [](Call& c) -> Results { return Operand(c[0]).tensor; }},
    {"ELU", [](Call& c) -> Results { return unary(xnn_unary_elu, c[0], 1); }},
    {"GELU",
     [](Call& c) -> Results {
       return unary(c.options<schema::Gelu>().is_approximate() ? kUnaryTanhGelu : xnn_unary_gelu, c[0]);
     }},
    {"GREATER", [](Call& c) -> Results { return less(c[1], c[0]); }},
    {"GREATER_EQUAL", [](Call& c) -> Results { return binary(Elementwise::kLessOrEqual, c[1], c[0]); }},
    {"L2_NORMALIZATION", l2_normalization},
    {"LEAKY_RELU",
     [](Call& c) -> Results { return unary(xnn_unary_leaky_relu, c[0], c.options<schema::LeakyRelu>().alpha()); }},
    {"LOCAL_RESPONSE_NORMALIZATION", local_response},
    {"LOG_SOFTMAX", [](Call& c) -> Results { return log_softmax(c[0], -1); }},
    {"LOGICAL_NOT", [](Call& c) -> Results { return equal(c[0], 0); }},
    {"POW", [](Call& c) -> Results { return power(c[0], c[1]); }},
    {"PRELU", [](Call& c) -> Results { return prelu(c[0], c[1]); }},
    {"SELECT", select},
    {"SELECT_V2", [](Call& c) -> Results { return where(c[0], c[1], c[2]); }},
    {"SOFTMAX", softmax_with_beta},
    {"SQUARED_DIFFERENCE", [](Call& c) -> Results { return unary(xnn_unary_square, c[0] - c[1]); }},
};

}  // namespace

std::span<const Translation> elementwise_translations() { return kTranslations; }

Tensor activate(schema::Activation activation, Tensor x) {
  constexpr Clamp kClamps[] = {{}, {.min = 0}, {-1, 1}, {0, 6}};
  const auto index = static_cast<size_t>(activation);
  if (activation == schema::Activation::TANH) return unary(xnn_unary_tanh, real(x));
  if (index >= std::size(kClamps)) unsupported("its activation is not supported");
  return clamp(index == 0 || x.type().is_quantized_byte() ? x : real(x), kClamps[index]);
}

}  // namespace weebill::formats::tflite
