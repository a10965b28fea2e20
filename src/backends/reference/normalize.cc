#include "graph/primitives/normalize.h"

#include <numeric>

#include "backends/reference/places.h"

namespace weebill::backends::reference {

template <>
void formula<kNormalize>(Call& node) {
  const auto [axis, epsilon, centres, broadcasts] = node.attributes<NormalizeAttributes>();
  const Shape& shape = node.output().shape;
  const size_t width = shape.product(counted_from_start(axis, shape.rank), shape.rank);
  const Reals scales = node.has_input(1) ? node.reals(1) : Reals(width, 1);
  const Reals shifts = node.has_input(2) ? node.reals(2) : Reals(width, 0);
  Reals reals = broadcast_numbers(node, 0, node.reals());
  Reals magnitudes;
  for (size_t first = 0; first < reals.size(); first += width) {
    const std::span row(&reals[first], width);
    const double mean = centres != 0 ? std::accumulate(row.begin(), row.end(), 0.0) / static_cast<double>(width) : 0;
    for (double& x : row) x -= mean;
    const double deviation =
        std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0) / static_cast<double>(width) + epsilon);
    for (size_t index = 0; index < width; ++index) {
      row[index] = row[index] / deviation * scales[index] + shifts[index];
      magnitudes.push_back(std::fabs(mean / deviation * scales[index]) + std::fabs(shifts[index]));
    }
  }
  node.give(reals, magnitudes);
}

}  // namespace weebill::backends::reference
