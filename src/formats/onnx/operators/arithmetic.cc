// Elementwise arithmetic, comparisons, logic and casts.
#include "builder/quantized_weights.h"
#include "formats/onnx/operators/operators.h"
#include "formats/onnx/tensors.h"
#include "graph/primitives/binary.h"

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
  return element == Element::kFloat ? widen(whole_bytes(c[0])) : cast(whole_bytes(c[0]), element);
}

constexpr Translation kTranslations[] = {
    {"Abs", of_one<xnn_unary_abs>},
    {"Add", of_two<Elementwise::kAdd>},
    {"And", of_two<Elementwise::kMinimum>},
    {"Atan",
     [](Call& c) -> Results { return apply(graph::kBinary, xnn_binary_atan2, {c[0], Operand(1).beside(c[0])}); }},
    {"Cast", [](Call& c) -> Results { return cast_to(c, element_of(c.integer("to", 0))); }, {}, Halves::kKept, true},
    {"CastLike", [](Call& c) -> Results { return cast_to(c, c[1].element()); }, {}, Halves::kKept},
    {"Ceil", of_one<xnn_unary_ceiling>},
    {"Cos", of_one<xnn_unary_cosine>},
    {"Div", of_two<Elementwise::kDivide>},
    {"Equal", of_two<Elementwise::kEqual>},
    {"Erf", [](Call& c) -> Results { return apply(graph::kGenericElementwise, Elementwise::kErf, {c[0]}); }},
    {"Exp", of_one<xnn_unary_exp>},
    {"Floor", of_one<xnn_unary_floor>},
    {"Greater", [](Call& c) -> Results { return less(c[1], c[0]); }},
    {"GreaterOrEqual", [](Call& c) -> Results { return binary(Elementwise::kLessOrEqual, c[1], c[0]); }},
    {"IsInf", is_infinite},
    {"IsNaN", [](Call& c) -> Results { return binary(Elementwise::kNotEqual, c[0], c[0]); }},
    {"Less", of_two<Elementwise::kLess>},
    {"LessOrEqual", of_two<Elementwise::kLessOrEqual>},
    {"Log", of_one<xnn_unary_log>},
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
    {"Pow", [](Call& c) -> Results { return power(c[0], c[1]); }},
    {"Reciprocal", [](Call& c) -> Results { return 1 / c[0]; }},
    {"Round", of_one<xnn_unary_bankers_rounding>},
    {"Sign", of_one<xnn_unary_sign>},
    {"Sin", of_one<xnn_unary_sine>},
    {"Sqrt", of_one<xnn_unary_square_root>},
    {"Sub", of_two<Elementwise::kSubtract>},
    {"Sum", [](Call& c) -> Results { return of_all(Elementwise::kAdd, c); }},
    {"Where", [](Call& c) -> Results { return where(c[0], c[1], c[2]); }, {}, Halves::kLikeSecondInput},
    {"Xor", of_two<Elementwise::kNotEqual>},
};

}  // namespace

Translations arithmetic_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
