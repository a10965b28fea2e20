// Elementwise arithmetic, comparisons, logic and casts.
#include "builder/quantized_weights.h"
#include "formats/onnx/importer.h"
#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

template <xnn_unary_operator kOperation>
Results of_one(Call& c) {
  return unary(kOperation, c[0]);
}

template <RealFunction kFunction>
Results of_one(Call& c) {
  return unary(kFunction, c[0]);
}

/// Before opset 7, it may be lined up with an axis of the first.
Tensor second_operand(Call& c) {
  if (c.opset >= 7) return c[1];
  const bool is_lined_up = c.find("axis") != nullptr;
  if (!c.flag("broadcast") || !is_lined_up) return c[1];
  const Tensor axis = c.builder.list({c.integer("axis", 0)});
  const Tensor later_axes = where(less(axis, 0), 0 - axis, rank_of(c[0]) - axis) - rank_of(c[1]);
  return ensure_within(reshape(c[1], concatenate({shape_of(c[1]), filled(maximum(later_axes, 0), 1, Element::kInt64)})),
                       c[0]);
}

template <Elementwise kOperation>
Results of_two(Call& c) {
  return binary(kOperation, c[0], second_operand(c));
}

Results shift(Call& c) {
  c.required("direction");
  return c.choice("direction", {"LEFT", "RIGHT"}) == 0 ? c[0] << c[1] : c[0] >> c[1];
}

Tensor of_all(Elementwise operation, const Call& c) {
  Tensor result = c[0];
  // These broadcast only since opset 8.
  for (size_t index = 1; index < c.inputs.size(); ++index)
    result = binary(operation, result, c.opset < 8 ? ensure_shape(c[index], shape_of(c[0])) : c[index]);
  return result;
}

Results is_infinite(Call& c) {
  const Tensor low = equal(c[0], c.flag("detect_negative", true) ? -INFINITY : NAN);
  return maximum(low, equal(c[0], c.flag("detect_positive", true) ? INFINITY : NAN));
}

Tensor cast_to(Call& c, Element element) {
  c.ignore({"saturate", "round_mode"});  // They are for 8-bit floats.
  const Tensor x = c[0].type().bits() == 4 ? c.importer.widened(c[0]) : c[0];
  return element == Element::kFloat ? widen(x) : cast(x, element);
}

/// Before opset 6, a type goes by its name.
Results cast_by_name(Call& c) {
  const std::vector<std::string_view>& names = c.required("to").strings;
  return cast_to(c, names.empty() ? c.element("to", Element::kNone) : element_named(names[0]));
}

Results cast_bits(Call& c) {
  const Element element = c.element("to", Element::kNone);
  if (facts(element).bits != c[0].type().bits())
    refuse(c[0].type().text().c_str(), " and ", facts(element).name, " differ in size");
  return bitcast(c[0], element);
}

constexpr Translation kTranslations[] = {
    {"Abs", of_one<xnn_unary_abs>},
    {"Acos", of_one<RealFunction::kAcos>},
    {"Acosh", of_one<RealFunction::kAcosh>},
    {"Add", of_two<Elementwise::kAdd>},
    {"And", of_two<Elementwise::kMinimum>},
    {"Asin", of_one<RealFunction::kAsin>},
    {"Asinh", of_one<RealFunction::kAsinh>},
    {"Atan", [](Call& c) -> Results { return arc_tangent(c[0], 1); }},
    {"Atanh", of_one<RealFunction::kAtanh>},
    {"BitCast", cast_bits, {}, Halves::kKept},
    {"BitShift", shift},
    {"BitwiseAnd", of_two<Elementwise::kAnd>},
    {"BitwiseNot", [](Call& c) -> Results { return c[0] ^ -1; }},
    {"BitwiseOr", of_two<Elementwise::kOr>},
    {"BitwiseXor", of_two<Elementwise::kXor>},
    {"Cast", cast_by_name, {}, Halves::kKept, Takes::kPackedNibbles},
    {"CastLike", [](Call& c) -> Results { return cast_to(c, c[1].element()); }, {}, Halves::kKept},
    {"Ceil", of_one<xnn_unary_ceiling>},
    {"Cos", of_one<xnn_unary_cosine>},
    {"Cosh", of_one<RealFunction::kCosh>},
    {"Div", of_two<Elementwise::kDivide>},
    {"Equal", of_two<Elementwise::kEqual>},
    {"Erf", [](Call& c) -> Results { return apply(graph::kGenericElementwise, Elementwise::kErf, {c[0]}); }},
    {"Exp", of_one<xnn_unary_exp>},
    {"Expm1", of_one<RealFunction::kExpm1>},
    {"Floor", of_one<xnn_unary_floor>},
    {"Greater", [](Call& c) -> Results { return less(second_operand(c), c[0]); }},
    {"GreaterOrEqual", [](Call& c) -> Results { return binary(Elementwise::kLessOrEqual, c[1], c[0]); }},
    {"IsInf", is_infinite},
    {"IsNaN", [](Call& c) -> Results { return binary(Elementwise::kNotEqual, c[0], c[0]); }},
    {"Less", of_two<Elementwise::kLess>},
    {"LessOrEqual", of_two<Elementwise::kLessOrEqual>},
    {"Log", of_one<xnn_unary_log>},
    {"Log1p", of_one<RealFunction::kLog1p>},
    {"Max", [](Call& c) -> Results { return of_all(Elementwise::kMaximum, c); }},
    {"Mean", [](Call& c) -> Results { return of_all(Elementwise::kAdd, c) / static_cast<double>(c.inputs.size()); }},
    {"Min", [](Call& c) -> Results { return of_all(Elementwise::kMinimum, c); }},
    {"Mod",
     [](Call& c) -> Results {
       return binary(c.flag("fmod") ? Elementwise::kRemainder : Elementwise::kModulus, c[0], c[1]);
     }},
    {"Mul", of_two<Elementwise::kMultiply>},
    {"Neg", of_one<xnn_unary_negate>},
    {"Not", [](Call& c) -> Results { return equal(c[0], 0); }},
    {"Or", of_two<Elementwise::kMaximum>},
    {"Pow", [](Call& c) -> Results { return power(c[0], second_operand(c)); }},
    {"Reciprocal", [](Call& c) -> Results { return 1 / c[0]; }},
    {"Round", of_one<xnn_unary_bankers_rounding>},
    {"Sign", of_one<xnn_unary_sign>},
    {"Sin", of_one<xnn_unary_sine>},
    {"Sinh", of_one<RealFunction::kSinh>},
    {"Sqrt", of_one<xnn_unary_square_root>},
    {"Sub", of_two<Elementwise::kSubtract>},
    {"Sum", [](Call& c) -> Results { return of_all(Elementwise::kAdd, c); }},
    {"Tan", of_one<RealFunction::kTan>},
    {"Where", [](Call& c) -> Results { return where(c[0], c[1], c[2]); }, {}, Halves::kLikeSecondInput},
    {"Xor", of_two<Elementwise::kNotEqual>},
    // This was experimental.
    {"Scale", [](Call& c) -> Results { return c[0] * c.real("scale", 1); }, up_to(9)},
};

}  // namespace

Translations arithmetic_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
