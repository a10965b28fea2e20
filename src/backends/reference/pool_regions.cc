#include "graph/primitives/pool_regions.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

namespace {

/// What one bin takes along one axis: indices with weights, and how many samples they are for.
struct BinSide {
  std::vector<std::pair<size_t, double>> taps;
  double samples = 0;
};

/// In the tensors' own precision, since which pixels count depends on how the places are rounded.
template <class Real>
BinSide side_of_bin(const RegionAttributes& a, Real first, Real last, size_t bins, size_t bin, size_t length) {
  const bool takes_pixels = a.mode == RegionAttributes::Mode::kLargestPixel;
  const Real shift = a.has_half_pixels != 0 ? 0.5 : 0;
  const Real start = takes_pixels ? std::round(first) : first - shift;
  Real extent = (takes_pixels ? std::round(last) + 1 : last - shift) - start;
  if (a.has_half_pixels == 0 && extent < 1) extent = 1;
  const Real step = extent / static_cast<Real>(bins);
  const Real count = a.samples != 0 ? static_cast<Real>(a.samples) : std::ceil(step);
  if (!std::isfinite(start + step) || count * static_cast<Real>(bins) > kMostRegionSamples)
    refuse("a region is too large");
  BinSide side;
  const auto index = static_cast<Real>(bin);
  for (size_t pixel = 0; takes_pixels && pixel < length; ++pixel) {
    const auto place = static_cast<Real>(pixel);
    if (place >= start + std::floor(index * step) && place < start + std::ceil((index + 1) * step))
      side.taps.emplace_back(pixel, 1);
  }
  for (; !takes_pixels && side.samples < count; ++side.samples) {
    const Real place = start + index * step + static_cast<Real>(side.samples + 0.5) * step / count;
    const double inside = std::fmin(std::fmax(place, 0), static_cast<double>(length - 1));
    const double is_near = place >= -1 && place <= static_cast<Real>(length) ? 1 : 0;
    side.taps.emplace_back(std::floor(inside), is_near * (1 - std::fmod(inside, 1)));
    side.taps.emplace_back(std::ceil(inside), is_near * std::fmod(inside, 1));
  }
  return side;
}

}  // namespace

template <>
void formula<kPoolRegions>(Call& node) {
  const auto& a = node.attributes<RegionAttributes>();
  const Shape& shape = node.input().shape;
  const Reals images = node.reals(0);
  const Reals regions = node.reals(1);
  const Integers members = node.integers(2);
  if (images.empty()) refuse("its image is empty");
  Reals results(node.output().shape.elements());
  Reals magnitudes(results.size());
  for (size_t position = 0; position < results.size(); ++position) {
    const Place place = place_of(position, node.output().shape);
    const auto side = [&](size_t axis) {
      const double* const corners = &regions[4 * place[0] + 3 - axis];
      return node.input().type.element == Element::kDouble
                 ? side_of_bin(a, corners[0], corners[2], node.output().shape[axis], place[axis], shape[axis])
                 : side_of_bin(a, static_cast<float>(corners[0]), static_cast<float>(corners[2]),
                               node.output().shape[axis], place[axis], shape[axis]);
    };
    const BinSide rows = side(2);
    const BinSide columns = side(3);
    const bool averages = a.mode == RegionAttributes::Mode::kAverage;
    double& result = results[position] = averages || rows.taps.empty() || columns.taps.empty() ? 0 : -INFINITY;
    for (const auto& [y, row_weight] : rows.taps) {
      for (const auto& [x, weight] : columns.taps) {
        const double pixel =
            images[position_of({counted_from_start(members[place[0]], shape[0]), place[1], y, x}, shape)];
        const double term = row_weight * weight == 0 ? 0 : row_weight * weight * pixel;
        result = averages ? result + term / (rows.samples * columns.samples) : std::fmax(result, term);
        magnitudes[position] += std::fabs(term);
      }
    }
  }
  node.give(results, magnitudes);
}

}  // namespace weebill::backends::reference
