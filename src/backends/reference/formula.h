// What reference formulas are written with. Those of graph/primitives/NAME.h are in NAME.cc.
#pragma once

#include <cmath>
#include <vector>

#include "backends/reals.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"
#include "model/refusal.h"

namespace weebill::backends::reference {

using namespace graph;
using Reals = std::vector<double>;
using Integers = std::vector<int64_t>;

/// Without their scales. `Wide` is a type of with_wide_type().
template <class Wide>
std::vector<Wide> stored_numbers(const Value& value) {
  std::vector<Wide> numbers(value.shape.elements());
  if (!numbers.empty()) load_numbers(value.type.element, value.data, 0, 1, numbers.size(), numbers.data());
  return numbers;
}

/// A node to compute. Its outputs have shapes and memory, and are not all empty, unless it has kSizesOutputsInRun.
class Call : public ShapedNode {
 public:
  Call(NodeRef node, const Settings& of_runtime, Element of_products)
      : ShapedNode(node), settings(of_runtime), precision(of_products) {}

  /// An input that is left out has none.
  Reals reals(size_t index = 0) const { return has_input(index) ? read_reals(input(index)) : Reals(); }
  Integers integers(size_t index) const {
    return has_input(index) ? stored_numbers<int64_t>(input(index)) : Integers();
  }

  /// Clamps and rounds the results into the first output, and sets `bounds`. Since a sum that cancels keeps the
  /// rounding errors of its terms, it takes for each the sum of its terms' magnitudes.
  void give(const Reals& results, const Reals& magnitudes = {});

  /// For results that no backend may round differently. Integers wrap round.
  template <class Wide>
  void give_exactly(const std::vector<Wide>& numbers, size_t index = 0) const {
    store_numbers(output(index).type.element, output(index).data, 0, numbers.size(), numbers.data());
  }

  const Settings& settings;
  /// What a GEMM rounds its operands to.
  Element precision;
  /// How far rounding may take each element of the first output. Without them, it is exact.
  Reals bounds;
};

/// Each op of the catalog has a specialization, or the library doesn't link. It may throw a Refusal.
template <const auto& kOp>
void formula(Call& node);

// Arithmetic that is the same for all wide types. Integers wrap round, and NaN wins a comparison.
inline double plus(double a, double b) { return a + b; }
inline double minus(double a, double b) { return a - b; }
inline double times(double a, double b) { return a * b; }
inline double greatest(double a, double b) { return std::isnan(a) || std::isnan(b) ? NAN : std::fmax(a, b); }
inline double least(double a, double b) { return -greatest(-a, -b); }
template <std::integral Wide>
Wide plus(Wide a, Wide b) {
  return static_cast<Wide>(static_cast<uint64_t>(a) + b);
}
template <std::integral Wide>
Wide minus(Wide a, Wide b) {
  return static_cast<Wide>(static_cast<uint64_t>(a) - b);
}
template <std::integral Wide>
Wide times(Wide a, Wide b) {
  return static_cast<Wide>(static_cast<uint64_t>(a) * b);
}
template <std::integral Wide>
Wide greatest(Wide a, Wide b) {
  return std::max(a, b);
}
template <std::integral Wide>
Wide least(Wide a, Wide b) {
  return std::min(a, b);
}

inline double power(double base, double exponent) { return std::pow(base, exponent); }
/// A fraction is rounded towards 0.
template <std::integral Wide>
Wide power(Wide base, Wide exponent) {
  if (exponent == 0) return 1;
  if (std::cmp_less(exponent, 0) && base != 1 && std::cmp_not_equal(base, -1)) return 0;
  const Wide half = power<Wide>(base, exponent / 2);
  return times<Wide>(times(half, half), exponent % 2 == 0 ? 1 : base);
}

inline double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }
void softmax_in_place(std::span<double> row);

}  // namespace weebill::backends::reference
