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

/// Without their scales. `Wide` is double or int64_t.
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

// Arithmetic that is the same for both wide types. Integers wrap round, and NaN wins a comparison.
inline double plus(double a, double b) { return a + b; }
inline double minus(double a, double b) { return a - b; }
inline double times(double a, double b) { return a * b; }
inline double greatest(double a, double b) { return std::isnan(a) || std::isnan(b) ? NAN : std::fmax(a, b); }
inline double least(double a, double b) { return -greatest(-a, -b); }
inline int64_t plus(int64_t a, int64_t b) { return static_cast<int64_t>(static_cast<uint64_t>(a) + b); }
inline int64_t minus(int64_t a, int64_t b) { return static_cast<int64_t>(static_cast<uint64_t>(a) - b); }
inline int64_t times(int64_t a, int64_t b) { return static_cast<int64_t>(static_cast<uint64_t>(a) * b); }
inline int64_t greatest(int64_t a, int64_t b) { return std::max(a, b); }
inline int64_t least(int64_t a, int64_t b) { return std::min(a, b); }

inline double power(double base, double exponent) { return std::pow(base, exponent); }
/// A fraction is rounded towards 0.
int64_t power(int64_t base, int64_t exponent);

inline double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }
void softmax_in_place(std::span<double> row);

}  // namespace weebill::backends::reference
