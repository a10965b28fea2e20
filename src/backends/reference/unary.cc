#include "graph/primitives/unary.h"

#include <bit>
#include <numbers>

#include "backends/reference/formula.h"
#include "microkernels/elementwise/unary.h"

namespace weebill::backends::reference {

namespace {

double apply_unary(const UnaryAttributes& attributes, double x) {
  const auto [first, second] = attributes.params.clamp;
  switch (static_cast<int>(attributes.operation)) {
    case xnn_unary_convert:
      return x;
    case xnn_unary_clamp:
      return std::clamp<double>(x, first, second);
    case xnn_unary_abs:
      return std::fabs(x);
    case xnn_unary_bankers_rounding:
      return std::nearbyint(x);
    case xnn_unary_ceiling:
      return std::ceil(x);
    case xnn_unary_elu:
      return x < 0 ? first * std::expm1(x) : x;
    case xnn_unary_exp:
      return std::exp(x);
    case xnn_unary_floor:
      return std::floor(x);
    case xnn_unary_gelu:
      return std::isinf(x) ? std::max(x, 0.0) : x / 2 * std::erfc(-x / std::numbers::sqrt2);
    case xnn_unary_hardswish:
      return x <= -3 ? 0 : x * std::min(x / 6 + 0.5, 1.0);
    case xnn_unary_leaky_relu:
      return x < 0 ? first * x : x;
    case xnn_unary_log:
      return std::log(x);
    case xnn_unary_negate:
      return -x;
    case xnn_unary_sigmoid:
      return sigmoid(x);
    case xnn_unary_square:
      return x * x;
    case xnn_unary_square_root:
      return std::sqrt(x);
    case xnn_unary_reciprocal_square_root:
      return 1 / std::sqrt(x);
    case xnn_unary_tanh:
      return std::tanh(x);
    case xnn_unary_cube_root:
      return std::cbrt(x);
    case xnn_unary_cosine:
      return std::cos(x);
    case xnn_unary_sine:
      return std::sin(x);
    case xnn_unary_sign:
      return std::fabs(x) > 0 ? std::copysign(1, x) : x;
    case kUnarySilu:
      return x / (1 + std::exp(-x));
    case kUnaryTanhGelu:
      return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
    default:
      unsupported("real numbers have no unary operation ", static_cast<int>(attributes.operation));
  }
}

/// Of INT32.
int64_t apply_unary(const UnaryAttributes& attributes, int64_t x) {
  switch (static_cast<int>(attributes.operation)) {
    case xnn_unary_convert:
    case xnn_unary_clamp:
    case xnn_unary_sign:
      return static_cast<int64_t>(
          std::clamp<double>(apply_unary(attributes, static_cast<double>(x)), INT32_MIN, INT32_MAX));
    case xnn_unary_abs:
      return std::abs(x);
    case xnn_unary_negate:
      return -x;
    case xnn_unary_square:
      return x * x;
    case xnn_unary_count_leading_zeros:
      return std::countl_zero(static_cast<uint32_t>(x));
    case xnn_unary_bitwise_not:
      return ~x;
    case xnn_unary_popcount:
      return std::popcount(static_cast<uint32_t>(x));
    default:
      unsupported("INT32 has no unary operation ", static_cast<int>(attributes.operation));
  }
}

}  // namespace

template <>
void formula<kUnary>(Call& node) {
  const auto& attributes = node.attributes<UnaryAttributes>();
  if (node.input().type == Type{Element::kInt32} && node.output().type == node.input().type) {
    Integers integers = node.integers(0);
    for (int64_t& x : integers) x = apply_unary(attributes, x);
    return node.give_exactly(integers);
  }
  Reals reals = node.reals();
  const float scale = node.output().type.scale;
  const bool gives_integers = node.output().type == Type{Element::kInt32};
  for (double& x : reals) {
    // A quantized number becomes FP32 first, which decides where it lies beside a step.
    x = apply_unary(attributes, double{static_cast<float>(x)});
    // Near a tie, it matters how the quotient is found in FP32.
    if (attributes.operation == xnn_unary_convert && node.output().type.is_quantized_byte()) {
      const auto real = static_cast<float>(x);
      x = std::nearbyint(attributes.divides() ? real / scale : real * (1 / scale)) * double{scale};
    }
    if (gives_integers) x = std::round(std::clamp(x, -0x1p31, 0x1.fffffep30));
  }
  node.give(reals);
}

}  // namespace weebill::backends::reference
