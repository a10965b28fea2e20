#include "builder/tensorflow.h"
#include "formats/tflite/call.h"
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

Results multiply(Call& c) {
  if (!c.stored(0).type().is_complex()) return arithmetic<Elementwise::kMultiply, schema::Mul>(c);
  const Tensors a = split(complex_parts(c[0]), -1, 2);
  const Tensors b = split(complex_parts(c[1]), -1, 2);
  return as_complex(concatenate({a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]}, -1));
}

Results add_all(Call& c) {
  Tensor sum = c[0];
  for (size_t index = 1; index < c.inputs.size(); ++index) sum = sum + ensure_shape(c[index], shape_of(c[0]));
  return sum;
}

/// It compares the stored numbers, whatever their scales.
template <Elementwise kOperation>
Results extreme(Call& c) {
  return binary(kOperation, c.in_output_scale(0), c.in_output_scale(1));
}

}  // namespace

Translations elementwise_operators() {
  static constexpr Translation kRows[] = {
      {"ABS", {1, 5}, of_one<xnn_unary_abs>},
      {"ADD", {1, 6}, arithmetic<Elementwise::kAdd, schema::Add>},
      {"ADD_N", {1, 1}, add_all},
      {"ATAN2", {1, 1}, [](Call& c) -> Results { return arc_tangent(c[0], c[1]); }},
      {"BITWISE_XOR", {1, 1}, [](Call& c) -> Results { return c.plain(0) ^ c.plain(1); }},
      {"CEIL", {1, 1}, of_one<xnn_unary_ceiling>},
      {"COS", {1, 2}, of_one<xnn_unary_cosine>},
      {"DIV", {1, 2}, arithmetic<Elementwise::kDivide, schema::Div>},
      {"ELU", {1, 1}, [](Call& c) -> Results { return unary(xnn_unary_elu, c[0], 1); }},
      {"EQUAL", {1, 5}, of_two<Elementwise::kEqual>},
      {"EXP", {1, 2}, of_one<xnn_unary_exp>},
      {"FLOOR", {1, 1}, of_one<xnn_unary_floor>},
      {"FLOOR_DIV", {1, 3}, of_two<Elementwise::kFloorDivide>},
      {"FLOOR_MOD", {1, 2}, of_two<Elementwise::kModulus>},
      {"GELU",
       {1, 3},
       [](Call& c) -> Results {
         return unary(c.options<schema::Gelu>().is_approximate() ? kUnaryTanhGelu : xnn_unary_gelu, c[0]);
       }},
      {"GREATER", {1, 3}, [](Call& c) -> Results { return less(c[1], c[0]); }},
      {"GREATER_EQUAL", {1, 3}, [](Call& c) -> Results { return binary(Elementwise::kLessOrEqual, c[1], c[0]); }},
      {"HARD_SWISH", {1, 1}, of_one<xnn_unary_hardswish>},
      {"LEAKY_RELU",
       {1, 2},
       [](Call& c) -> Results { return unary(xnn_unary_leaky_relu, c[0], c.options<schema::LeakyRelu>().alpha()); }},
      {"LESS", {1, 3}, of_two<Elementwise::kLess>},
      {"LESS_EQUAL", {1, 2}, of_two<Elementwise::kLessOrEqual>},
      {"LOG", {1, 2}, of_one<xnn_unary_log>},
      {"LOGICAL_AND", {1, 1}, of_two<Elementwise::kMinimum>},
      {"LOGICAL_NOT", {1, 1}, [](Call& c) -> Results { return equal(c[0], 0); }},
      {"LOGICAL_OR", {1, 1}, of_two<Elementwise::kMaximum>},
      {"LOGISTIC", {1, 3}, of_one<xnn_unary_sigmoid>},
      {"MAXIMUM", {1, 4}, extreme<Elementwise::kMaximum>},
      {"MINIMUM", {1, 4}, extreme<Elementwise::kMinimum>},
      {"MUL", {1, 8}, multiply},
      {"NEG", {1, 1}, of_one<xnn_unary_negate>},
      {"NOT_EQUAL", {1, 4}, of_two<Elementwise::kNotEqual>},
      {"POW", {1, 1}, [](Call& c) -> Results { return power(c[0], c[1]); }},
      {"PRELU", {1, 1}, [](Call& c) -> Results { return prelu(c[0], ensure_within(c[1], c.stored(0))); }},
      {"RELU", {1, 3}, [](Call& c) -> Results { return activate(schema::Activation::RELU, c[0]); }},
      {"RELU6", {1, 3}, [](Call& c) -> Results { return activate(schema::Activation::RELU6, c[0]); }},
      {"RELU_0_TO_1", {1, 1}, [](Call& c) -> Results { return clamp(c[0], {0, 1}); }},
      {"RELU_N1_TO_1", {1, 1}, [](Call& c) -> Results { return activate(schema::Activation::RELU_N1_TO_1, c[0]); }},
      {"RIGHT_SHIFT", {1, 1}, [](Call& c) -> Results { return c.plain(0) >> maximum(c.plain(1), 0); }},
      {"ROUND", {1, 1}, of_one<xnn_unary_bankers_rounding>},
      {"RSQRT", {1, 3}, of_one<xnn_unary_reciprocal_square_root>},
      {"SELECT", {1, 4}, [](Call& c) -> Results { return select_rows(c[0], c.plain(1), c.plain(2)); }},
      {"SELECT_V2", {1, 2}, [](Call& c) -> Results { return where(c[0], c.plain(1), c.plain(2)); }},
      {"SIGN", {1, 2}, of_one<xnn_unary_sign>},
      {"SIN", {1, 2}, of_one<xnn_unary_sine>},
      {"SQRT", {1, 2}, of_one<xnn_unary_square_root>},
      {"SQUARE", {1, 1}, of_one<xnn_unary_square>},
      {"SQUARED_DIFFERENCE", {1, 2}, [](Call& c) -> Results { return unary(xnn_unary_square, c[0] - c[1]); }},
      {"SUB", {1, 5}, arithmetic<Elementwise::kSubtract, schema::Sub>},
      {"TANH", {1, 3}, of_one<xnn_unary_tanh>},
  };
  return kRows;
}

}  // namespace weebill::formats::tflite
