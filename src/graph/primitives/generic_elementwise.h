// Casts, comparisons, selection and arithmetic on any type, in plain loops.
#pragma once

#include <cstddef>
#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

/// Integers wrap round, and give 0 when divided by 0.
enum class Elementwise : uint8_t {
  kCast,
  kErf,
  // Of two inputs.
  kAdd,
  kSubtract,
  kMultiply,
  /// An integer quotient is rounded towards 0, and the remainder has the dividend's sign.
  kDivide,
  kRemainder,
  /// The quotient is rounded down, and the modulus has the divisor's sign.
  kFloorDivide,
  kModulus,
  kPower,
  kMaximum,
  kMinimum,
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  /// The second input where the first is true, and elsewhere the third.
  kWhere,
  // Of two integers. A shift by a negative count, or by all the bits, leaves only the sign.
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,
  /// Of two reals.
  kAtan2,
};

constexpr bool is_comparison(Elementwise operation) {
  return operation >= Elementwise::kEqual && operation <= Elementwise::kLessOrEqual;
}

void name_fields(auto& f, Elementwise& operation) {
  f("operation", operation, Elementwise::kCast, Elementwise::kAtan2);
}

/// Elementwise, with broadcasting, on the types and the operations that kUnary and kBinary have no kernels for.
extern const Primitive<"general", Elementwise> kGenericElementwise;

/// output = a ∘ b, for `count` elements of one type.
void compute_elementwise(Elementwise operation, const Type& type, size_t count, const void* a, const void* b,
                         void* output);

}  // namespace weebill::graph
