#include "graph/primitives/grid_sample.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

namespace {

/// The indices along one axis that a coordinate takes, with their weights.
std::vector<std::pair<size_t, double>> neighbours_of(const GridSampleAttributes& a, double coordinate, size_t length,
                                                     bool is_fp32) {
  using A = GridSampleAttributes;
  const auto size = static_cast<double>(length);
  // Which pixel is the nearest depends on how the place is rounded.
  const auto rounded = [&](double x) { return is_fp32 ? static_cast<float>(x) : x; };
  double place = coordinate;
  if (a.units == A::Units::kCentres) place = rounded(rounded(coordinate + 1) / 2 * (size - 1));
  if (a.units == A::Units::kEdges) place = rounded(rounded(rounded(coordinate + 1) * size) - 1) / 2;
  place = std::fmin(std::fmax(place, -0x1p60), 0x1p60);
  const int64_t period = 2 * static_cast<int64_t>(length) - (a.units == A::Units::kEdges ? 0 : 2);
  std::vector<std::pair<size_t, double>> neighbours;
  for (int64_t offset = -1; offset <= 2; ++offset) {
    const double x = std::fabs(place - std::floor(place) - static_cast<double>(offset));
    const double nearest = std::nearbyint(place) - std::floor(place) == static_cast<double>(offset) ? 1 : 0;
    const double cubic = x <= 1 ? 1.25 * x * x * x - 2.25 * x * x + 1 : -0.75 * (x - 1) * (x - 2) * (x - 2);
    const double weight = a.filter == A::Filter::kLinear  ? std::fmax(1 - x, 0)
                          : a.filter == A::Filter::kCubic ? cubic
                                                          : nearest;
    int64_t index = static_cast<int64_t>(std::floor(place)) + offset;
    if (a.outside == A::Outside::kReflection && period != 0) {
      index = (index % period + period) % period;
      if (std::cmp_greater_equal(index, length)) index = period - index - (a.units == A::Units::kEdges ? 1 : 0);
    }
    const int64_t inside = std::clamp<int64_t>(index, 0, static_cast<int64_t>(length) - 1);
    if (weight != 0 && (inside == index || a.outside != A::Outside::kZeros)) neighbours.emplace_back(inside, weight);
  }
  return neighbours;
}

}  // namespace

template <>
void formula<kGridSample>(Call& node) {
  const Shape& shape = node.input().shape;
  const Reals image = node.reals(0);
  const Reals coordinates = node.reals(1);
  if (image.empty()) refuse("its image is empty");
  const size_t axes = shape.rank - 2;
  const size_t points = coordinates.size() / axes / shape[0];
  Reals results(node.output().shape.elements());
  Reals magnitudes(results.size());
  for (size_t position = 0; position < results.size(); ++position) {
    const size_t point = position / points / shape[1] * points + position % points;
    std::vector<std::pair<size_t, double>> terms = {{position / points, 1}};
    for (size_t axis = 2; axis < shape.rank; ++axis) {
      const auto neighbours =
          neighbours_of(node.attributes<GridSampleAttributes>(), coordinates[point * axes + shape.rank - 1 - axis],
                        shape[axis], node.input().type.element == Element::kFloat);
      for (const auto& [outer, outer_weight] : std::exchange(terms, {})) {
        for (const auto& [index, weight] : neighbours)
          terms.emplace_back(outer * shape[axis] + index, outer_weight * weight);
      }
    }
    for (const auto& [source, weight] : terms) {
      results[position] += weight * image[source];
      magnitudes[position] += std::fabs(image[source]);
    }
  }
  node.give(results, magnitudes);
}

}  // namespace weebill::backends::reference
