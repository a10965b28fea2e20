// Activations, arithmetic, comparisons and reductions.
#include "builder/random.h"
#include "builder/tensorflow.h"
#include "formats/graphdef/call.h"
#include "graph/primitives/top_k.h"

namespace weebill::formats::graphdef {
namespace {

using enum Elementwise;

template <auto kOperation>
Results of_one(Call& c) {
  return unary(kOperation, c[0]);
}

template <Elementwise kOperation, bool kIsSwapped = false>
Results of_two(Call& c) {
  c.ignore({"incompatible_shape_error"});
  return binary(kOperation, c[kIsSwapped ? 1 : 0], c[kIsSwapped ? 0 : 1]);
}

Results sum_of_all(Call& c) {
  Tensor sum = Operand(c[0]).tensor;
  for (size_t index = 1; index < c.inputs.size(); ++index) sum = sum + ensure_shape(c[index], shape_of(c[0]));
  return sum;
}

Results casting(Call& c) {
  if (c.flag("Truncate")) unsupported("a cast that truncates is not supported");
  return cast(c[0], c.element("DstT"));
}

Results round_to_steps(Call& c) {
  const auto bound = [&](size_t input, std::string_view name, float fallback) {
    return c[input] ? ensure_within(c[input], c[0]) : Operand(c.real(name, fallback)).beside(c[0]);
  };
  return fake_quantize(c[0], bound(1, "min", -6), bound(2, "max", 6), c.integer("num_bits", 8), c.flag("narrow_range"));
}

/// Of the bytes that the transform quantize_weights stores, with the ends of their range.
Results dequantize(Call& c) {
  const bool has_exact_zero = c.choice("mode", {"MIN_COMBINED", "MIN_FIRST"}) == 1;
  c.ignore({"narrow_range"});
  if (c[0].element() != Element::kUint8 || c.integer("axis", -1) != -1)
    unsupported("only unsigned bytes with one range are supported");
  const Tensor low = as_scalar(c[1]);
  const Tensor step = (as_scalar(c[2]) - low) / UINT8_MAX;
  const Tensor steps = low / step;
  const Tensor nearest =
      unary(xnn_unary_sign, steps) * unary(xnn_unary_floor, unary(xnn_unary_abs, steps) + 0.5) * step;
  const Tensor start = has_exact_zero ? where(equal(step, 0), low, nearest) : low;
  return cast(cast(c[0], Element::kFloat) * step + start, c.element("dtype", Element::kFloat));
}

/// Dropout keeps this even where its rate is 0. The numbers are not TensorFlow's.
Results uniform(Call& c) {
  c.ignore({"seed", "seed2"});
  return cast(Random(c.builder, {}).uniform(c.indices(0)), c.element("dtype"));
}

Results truncated_quotient(Call& c) {
  const Tensor quotient = c[0] / c[1];
  if (!quotient.type().is_real()) return quotient;
  return where(less(quotient, 0), unary(xnn_unary_ceiling, quotient), unary(xnn_unary_floor, quotient));
}

Tensor reduced(Call& c, Reduction operation, Tensor x) {
  return reduce(operation, x, reshape(c.indices(1), Integers{-1}), c.flag("keep_dims"), false);
}

template <Reduction kOperation>
Results reduction(Call& c) {
  return reduced(c, kOperation, c[0]);
}

template <uint16_t kTakesLargest>
Results extreme_index(Call& c) {
  const auto axis = static_cast<int32_t>(c.axis(1));
  const Tensor places = apply(graph::kArgExtreme, {axis, kTakesLargest, 0}, {c[0]}, Type{Element::kInt64});
  return cast(squeeze(places, {axis}), c.element("output_type", Element::kInt64));
}

Results top(Call& c) {
  c.ignore({"sorted"});
  const Tensor count = c[1] ? as_list(c[1]) : c.builder.list({c.integer("k", 0)});
  const Tensors found = c.builder.add(graph::kTopK, {-1, 1, 0}, {c[0], count}, {c[0].type(), {Element::kInt64}});
  return Tensors{found[0], cast(found[1], c.element("index_type", Element::kInt32))};
}

template <graph::CumulativeSumAttributes::Operation kOperation>
Results cumulative(Call& c) {
  return apply(graph::kCumulativeSum, {c.flag("exclusive"), c.flag("reverse"), kOperation}, {c[0], c[1]});
}

constexpr Translation kRows[] = {
    {"Abs", of_one<xnn_unary_abs>},
    {"Acos", of_one<RealFunction::kAcos>},
    {"Acosh", of_one<RealFunction::kAcosh>},
    {"Add", of_two<kAdd>},
    {"AddN", sum_of_all},
    {"AddV2", of_two<kAdd>},
    {"All", reduction<Reduction::kMinimum>},
    {"Any", reduction<Reduction::kMaximum>},
    {"ArgMax", extreme_index<1>},
    {"ArgMin", extreme_index<0>},
    {"Asin", of_one<RealFunction::kAsin>},
    {"Asinh", of_one<RealFunction::kAsinh>},
    {"Atan", [](Call& c) -> Results { return arc_tangent(c[0], 1); }},
    {"Atan2", [](Call& c) -> Results { return arc_tangent(c[0], c[1]); }},
    {"Atanh", of_one<RealFunction::kAtanh>},
    {"BitwiseAnd", of_two<kAnd>},
    {"BitwiseOr", of_two<kOr>},
    {"BitwiseXor", of_two<kXor>},
    {"Cast", casting, true},
    {"Ceil", of_one<xnn_unary_ceiling>},
    {"ClipByValue", [](Call& c) -> Results { return maximum(minimum(c[0], c[2]), c[1]); }},
    {"Cos", of_one<xnn_unary_cosine>},
    {"Cosh", of_one<RealFunction::kCosh>},
    {"Cumprod", cumulative<graph::CumulativeSumAttributes::Operation::kMultiply>},
    {"Cumsum", cumulative<graph::CumulativeSumAttributes::Operation::kAdd>},
    {"Dequantize", dequantize, true},
    {"Div", of_two<kDivide>},
    {"DivNoNan", [](Call& c) -> Results { return where(equal(c[1], 0), 0, c[0] / c[1]); }},
    {"Elu", [](Call& c) -> Results { return unary(xnn_unary_elu, c[0], 1); }},
    {"Equal", of_two<kEqual>},
    {"Erf", [](Call& c) -> Results { return apply(graph::kGenericElementwise, kErf, {c[0]}); }},
    {"Erfc", of_one<RealFunction::kErfc>},
    {"EuclideanNorm",
     [](Call& c) -> Results { return unary(xnn_unary_square_root, reduced(c, Reduction::kSum, c[0] * c[0])); }},
    {"Exp", of_one<xnn_unary_exp>},
    {"Expm1", of_one<RealFunction::kExpm1>},
    {"FakeQuantWithMinMaxArgs", round_to_steps},
    {"FakeQuantWithMinMaxVars", round_to_steps},
    {"FakeQuantWithMinMaxVarsPerChannel", round_to_steps},
    {"Floor", of_one<xnn_unary_floor>},
    {"FloorDiv", of_two<kFloorDivide>},
    {"FloorMod", of_two<kModulus>},
    {"Greater", of_two<kLess, true>},
    {"GreaterEqual", of_two<kLessOrEqual, true>},
    {"Inv", [](Call& c) -> Results { return 1 / c[0]; }},
    {"IsFinite", [](Call& c) -> Results { return less(unary(xnn_unary_abs, c[0]), INFINITY); }},
    {"IsInf", [](Call& c) -> Results { return equal(unary(xnn_unary_abs, c[0]), INFINITY); }},
    {"IsNan", [](Call& c) -> Results { return binary(kNotEqual, c[0], c[0]); }},
    {"LeakyRelu", [](Call& c) -> Results { return unary(xnn_unary_leaky_relu, c[0], c.real("alpha", 0.2F)); }},
    {"Less", of_two<kLess>},
    {"LessEqual", of_two<kLessOrEqual>},
    {"Log", of_one<xnn_unary_log>},
    {"Log1p", of_one<RealFunction::kLog1p>},
    {"LogicalAnd", of_two<kMinimum>},
    {"LogicalNot", [](Call& c) -> Results { return equal(c[0], 0); }},
    {"LogicalOr", of_two<kMaximum>},
    {"Max", reduction<Reduction::kMaximum>},
    {"Maximum", of_two<kMaximum>},
    {"Mean", reduction<Reduction::kMean>},
    {"Min", reduction<Reduction::kMinimum>},
    {"Minimum", of_two<kMinimum>},
    {"Mod", of_two<kRemainder>},
    {"Mul", of_two<kMultiply>},
    {"MulNoNan", [](Call& c) -> Results { return where(equal(c[1], 0), 0, c[0] * c[1]); }},
    {"Neg", of_one<xnn_unary_negate>},
    {"NotEqual", of_two<kNotEqual>},
    {"Pow", [](Call& c) -> Results { return power(c[0], c[1]); }},
    {"Prod", reduction<Reduction::kProduct>},
    {"RandomUniform", uniform},
    {"RealDiv", of_two<kDivide>},
    {"Reciprocal", [](Call& c) -> Results { return 1 / c[0]; }},
    {"Relu", [](Call& c) -> Results { return clamp(c[0], {.min = 0}); }},
    {"Relu6", [](Call& c) -> Results { return clamp(c[0], {0, 6}); }},
    {"Rint", of_one<xnn_unary_bankers_rounding>},
    {"Round", of_one<xnn_unary_bankers_rounding>},
    {"Rsqrt", of_one<xnn_unary_reciprocal_square_root>},
    {"Select", [](Call& c) -> Results { return select_rows(c[0], c[1], c[2]); }},
    {"SelectV2", [](Call& c) -> Results { return where(c[0], c[1], c[2]); }},
    {"Selu", [](Call& c) -> Results { return unary(xnn_unary_elu, c[0], 1.67326324F) * 1.05070099; }},
    {"Sigmoid", of_one<xnn_unary_sigmoid>},
    {"Sign", of_one<xnn_unary_sign>},
    {"Sin", of_one<xnn_unary_sine>},
    {"Sinh", of_one<RealFunction::kSinh>},
    {"Softplus", [](Call& c) -> Results { return softplus(c[0]); }},
    {"Softsign", [](Call& c) -> Results { return c[0] / (unary(xnn_unary_abs, c[0]) + 1); }},
    {"Sqrt", of_one<xnn_unary_square_root>},
    {"Square", of_one<xnn_unary_square>},
    {"SquaredDifference", [](Call& c) -> Results { return unary(xnn_unary_square, c[0] - c[1]); }},
    {"Sub", of_two<kSubtract>},
    {"Sum", reduction<Reduction::kSum>},
    {"Tan", of_one<RealFunction::kTan>},
    {"Tanh", of_one<xnn_unary_tanh>},
    {"TopK", top},
    {"TopKV2", top},
    {"TruncateDiv", truncated_quotient},
    {"TruncateMod", of_two<kRemainder>},
    // The function that TensorFlow 1 makes of tf.nn.swish.
    {"swish_f32", [](Call& c) -> Results { return c[0] * unary(xnn_unary_sigmoid, c[0]); }},
};

}  // namespace

Translations elementwise_operators() { return kRows; }

}  // namespace weebill::formats::graphdef
