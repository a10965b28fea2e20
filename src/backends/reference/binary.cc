#include "graph/primitives/binary.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

namespace {

double apply_binary(xnn_binary_operator operation, double a, double b) {
  if (operation == kBinarySwiglu) return (a == -INFINITY ? 0 : a * sigmoid(a)) * b;
  switch (operation) {
    case xnn_binary_add:
      return a + b;
    case xnn_binary_subtract:
      return a - b;
    case xnn_binary_multiply:
      return a * b;
    case xnn_binary_divide:
      return a / b;
    case xnn_binary_maximum:
      return greatest(a, b);
    case xnn_binary_minimum:
      return least(a, b);
    case xnn_binary_copysign:
      return std::copysign(a, b);
    case xnn_binary_squared_difference:
      return (a - b) * (a - b);
    case xnn_binary_prelu:
      return a < 0 ? a * b : a;
    case xnn_binary_modulus:
      return std::fmod(a, b);
    case xnn_binary_atan2:
      return std::atan2(a, b);
    case xnn_binary_pow:
      return std::pow(a, b);
    default:
      unsupported("real numbers have no binary operation ", static_cast<int>(operation));
  }
}

/// Of INT32, whose quotients leave a remainder that is never negative.
int64_t apply_binary(xnn_binary_operator operation, int64_t a, int64_t b) {
  const int64_t remainder = b == 0 ? 0 : (a % b + std::abs(b)) % b;
  switch (operation) {
    case xnn_binary_add:
      return a + b;
    case xnn_binary_subtract:
      return a - b;
    case xnn_binary_multiply:
      return a * b;
    case xnn_binary_divide:
      return b == 0 ? 0 : (a - remainder) / b;
    case xnn_binary_maximum:
      return greatest(a, b);
    case xnn_binary_minimum:
      return least(a, b);
    case xnn_binary_copysign:
      return b < 0 ? -std::abs(a) : std::abs(a);
    case xnn_binary_modulus:
      return remainder;
    case xnn_binary_pow:
      return power(a, b);
    case xnn_binary_bitwise_and:
      return a & b;
    case xnn_binary_bitwise_or:
      return a | b;
    case xnn_binary_bitwise_xor:
      return a ^ b;
    case xnn_binary_shift_left:
      return a << (b & 31);
    case xnn_binary_shift_right_logical:
      return (a & UINT32_MAX) >> (b & 31);
    case xnn_binary_shift_right_arithmetic:
      return a >> (b & 31);
    default:
      unsupported("INT32 has no binary operation ", static_cast<int>(operation));
  }
}

template <class Wide>
std::vector<Wide> apply_binary(const Call& node, const std::vector<Wide>& a, const std::vector<Wide>& b) {
  const auto operation = node.attributes<xnn_binary_operator>();
  std::vector<Wide> results = broadcast_numbers(node, 0, a);
  for (size_t index = 0; const Wide other : broadcast_numbers(node, 1, b)) {
    results[index] = apply_binary(operation, results[index], other);
    ++index;
  }
  return results;
}

}  // namespace

template <>
void formula<kBinary>(Call& node) {
  if (node.output().type == Type{Element::kInt32}) {
    node.give_exactly(apply_binary(node, node.integers(0), node.integers(1)));
  } else {
    node.give(apply_binary(node, node.reals(0), node.reals(1)));
  }
}

}  // namespace weebill::backends::reference
