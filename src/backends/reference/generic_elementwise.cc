#include "graph/primitives/generic_elementwise.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

namespace {

/// The quotient and the remainder, when the quotient is rounded towards 0.
std::pair<double, double> divide(double a, double b) { return {a / b, std::fmod(a, b)}; }
template <std::integral Wide>
std::pair<Wide, Wide> divide(Wide a, Wide b) {
  if (b == 0 || std::cmp_equal(b, -1)) return {times(a, b), 0};
  return {a / b, a % b};
}

/// The same, when it is rounded down.
template <class Wide>
std::pair<Wide, Wide> divide_down(Wide a, Wide b) {
  auto [quotient, remainder] = divide(a, b);
  const bool steps = std::min(remainder, b) < 0 && std::max(remainder, b) > 0;
  if (steps) remainder += b;
  if constexpr (std::is_integral_v<Wide>) {
    return {steps ? quotient - 1 : quotient, remainder};
  } else {
    return {std::floor(quotient), std::copysign(remainder, b)};
  }
}

template <class Wide>
Wide apply_to_bits(Elementwise operation, Wide a, Wide b) {
  if constexpr (std::is_integral_v<Wide>) {
    if (operation <= Elementwise::kXor)
      return operation == Elementwise::kAnd ? a & b : operation == Elementwise::kOr ? a | b : a ^ b;
    for (uint64_t count = std::min<uint64_t>(b, 64); count != 0; --count)
      a = operation == Elementwise::kShiftLeft ? times<Wide>(a, 2) : divide_down<Wide>(a, 2).first;
  }
  return a;
}

template <class Wide>
Wide apply_general(Elementwise operation, Wide a, Wide b, Wide c) {
  switch (operation) {
    case Elementwise::kCast:
      break;
    case Elementwise::kErf:
      return static_cast<Wide>(std::erf(a));
    case Elementwise::kAdd:
      return plus(a, b);
    case Elementwise::kSubtract:
      return minus(a, b);
    case Elementwise::kMultiply:
      return times(a, b);
    case Elementwise::kDivide:
      return divide(a, b).first;
    case Elementwise::kRemainder:
      return divide(a, b).second;
    case Elementwise::kFloorDivide:
      return divide_down(a, b).first;
    case Elementwise::kModulus:
      return divide_down(a, b).second;
    case Elementwise::kPower:
      return power(a, b);
    case Elementwise::kMaximum:
      return greatest(a, b);
    case Elementwise::kMinimum:
      return least(a, b);
    case Elementwise::kEqual:
      return a == b;
    case Elementwise::kNotEqual:
      return a != b;
    case Elementwise::kLess:
      return a < b;
    case Elementwise::kLessOrEqual:
      return a <= b;
    case Elementwise::kWhere:
      return a != 0 ? b : c;
    case Elementwise::kAnd:
    case Elementwise::kOr:
    case Elementwise::kXor:
    case Elementwise::kShiftLeft:
    case Elementwise::kShiftRight:
      return apply_to_bits(operation, a, b);
    case Elementwise::kAtan2:
      return static_cast<Wide>(std::atan2(a, b));
  }
  return a;
}

template <class Wide>
std::vector<Wide> apply_general(const Call& node) {
  std::vector<Wide> operands[3];
  for (size_t index = 0; index < 3; ++index) {
    if (node.has_input(index))
      operands[index] = broadcast_numbers(node, index, stored_numbers<Wide>(node.input(index)));
    operands[index].resize(operands[0].size());
  }
  const Elementwise operation = node.attributes<Elementwise>();
  for (size_t index = 0; index < operands[0].size(); ++index)
    operands[0][index] = apply_general(operation, operands[0][index], operands[1][index], operands[2][index]);
  return operands[0];
}

}  // namespace

template <>
void formula<kGenericElementwise>(Call& node) {
  bool is_real = false;
  node.for_each_input([&](size_t index, ValueId) { is_real |= node.input(index).type.is_real(); });
  if (!is_real && node.input().type.element == Element::kUint64)
    return node.give_exactly(apply_general<uint64_t>(node));
  if (!is_real) return node.give_exactly(apply_general<int64_t>(node));
  const Elementwise operation = node.attributes<Elementwise>();
  const bool rounds = node.output().type.is_real() && operation > Elementwise::kCast &&
                      (operation <= Elementwise::kPower || operation == Elementwise::kAtan2);
  rounds ? node.give(apply_general<double>(node)) : node.give_exactly(apply_general<double>(node));
}

}  // namespace weebill::backends::reference
