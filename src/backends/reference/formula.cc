#include "backends/reference/formula.h"

#include <numeric>

namespace weebill::backends::reference {

void Call::give(const Reals& results, const Reals& magnitudes) {
  const Type& type = output().type;
  write_reals(results, output(), (*this)->clamp);
  if (!type.is_real()) {
    if (type.scaling == Scaling::kNone) return;
    // No integer stands for NaN.
    for (const double result : results) bounds.push_back(std::isnan(result) ? INFINITY : 1.001 * type.scale);
    return;
  }
  // Four roundings to 16 bits. FP32 leaves room for Winograd's algorithm, and for approximations of functions.
  const double narrow = type.element == Element::kHalf ? 0x1p-9 : type.element == Element::kBFloat16 ? 0x1p-6 : 0;
  double largest = 0;
  for (const double result : results) largest = std::isfinite(result) ? std::fmax(largest, std::fabs(result)) : largest;
  bounds.assign(results.size(), std::max(narrow, 1e-4) * largest + (type.element == Element::kHalf ? 0x1p-24 : 0));
  for (size_t index = 0; index < magnitudes.size(); ++index) {
    if (std::isfinite(magnitudes[index])) bounds[index] += std::fmax(narrow / 2, 0x1p-19) * magnitudes[index];
  }
  // FP64 has 29 more bits.
  for (double& bound : bounds) bound *= type.element == Element::kDouble ? 0x1p-29 : 1;
}

void softmax_in_place(std::span<double> row) {
  double largest = -INFINITY;
  for (const double x : row) largest = std::max(largest, x);
  for (double& x : row) x = x == INFINITY ? 1 : std::exp(x - largest);
  const double total = std::accumulate(row.begin(), row.end(), 0.0);
  for (double& x : row) x /= total;
}

}  // namespace weebill::backends::reference
