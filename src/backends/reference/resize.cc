#include "graph/primitives/resize.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

namespace {

/// One axis of the input and the output.
struct ResizedAxis {
  size_t axis;
  double from;
  double to;
  double scale = 1;
  double start = 0;
  double end = 1;

  /// Where an index of the output lies in the input.
  double centre(ResizeAttributes::Mapping mapping, double x) const {
    using enum ResizeAttributes::Mapping;
    switch (mapping) {
      case kHalfPixel:
        break;
      case kHalfPixelSymmetric:
        return from / 2 * (1 - to / (scale * from)) + ((x + 0.5) / scale - 0.5);
      case kPytorchHalfPixel:
        return to > 1 ? (x + 0.5) / scale - 0.5 : 0;
      case kAlignCorners:
        return to > 1 ? x * (from - 1) / (to - 1) : 0;
      case kAsymmetric:
        return x / scale;
      case kCrop:
        return to > 1 ? start * (from - 1) + x * (end - start) * (from - 1) / (to - 1) : (start + end) / 2 * (from - 1);
      case kHalfPixelUp:
        return (x + 0.5) / scale;
      case kFp32Asymmetric:
        return in_fp32(x, 0);
      case kFp32HalfPixelUp:
        return in_fp32(x + 0.5, 0);
      case kFp32AlignCorners:
        return in_fp32(x, to > 1 ? 1 : 0);
      case kFp32AlignCornersUp:
        return in_fp32(x + 0.5, to > 1 ? 1 : 0);
    }
    return (x + 0.5) / scale - 0.5;
  }

  float in_fp32(double x, double corners) const {
    return static_cast<float>(x) * (static_cast<float>(from - corners) / static_cast<float>(to - corners));
  }

  bool is_cropped(const ResizeAttributes& a, double place) const {
    return a.mapping == ResizeAttributes::Mapping::kCrop && !(place >= 0 && place <= from - 1);
  }
  size_t nearest_index(double place) const { return static_cast<size_t>(std::fmin(std::fmax(place, 0), from - 1)); }
};

/// Those that change.
std::vector<ResizedAxis> resized_axes(const Call& node) {
  using enum ResizeAttributes::Aspect;
  const auto& a = node.attributes<ResizeAttributes>();
  const Reals region = a.mapping == ResizeAttributes::Mapping::kCrop ? node.reals(1) : Reals();
  const Reals sizes = node.reals(3);
  Reals scales = sizes.empty() ? node.reals(2) : sizes;
  const Indices listed = listed_axes(node, a.axes, SIZE_MAX, scales.size());
  for (size_t index = 0; index < sizes.size(); ++index)
    scales[index] /= static_cast<double>(node.input().shape[listed[index]]);
  if (!sizes.empty() && a.aspect != kStretch)
    std::ranges::fill(scales, double{a.aspect == kNotLarger ? std::ranges::min(scales) : std::ranges::max(scales)});
  std::vector<ResizedAxis> axes;
  for (size_t index = 0; index < listed.size(); ++index) {
    ResizedAxis resized{listed[index], static_cast<double>(node.input().shape[listed[index]]),
                        static_cast<double>(node.output().shape[listed[index]]), scales[index]};
    if (!region.empty()) std::tie(resized.start, resized.end) = std::pair(region[index], region[listed.size() + index]);
    const bool shifts = a.mapping == ResizeAttributes::Mapping::kFp32AlignCornersUp;
    if (shifts || resized.from != resized.to || resized.scale != 1 || resized.start != 0 || resized.end != 1)
      axes.push_back(resized);
  }
  return axes;
}

double round_place(ResizeAttributes::Rounding rounding, double place, bool shrinks) {
  using enum ResizeAttributes::Rounding;
  const double below = std::floor(place);
  switch (rounding) {
    case kHalfDown:
      return place - below > 0.5 ? below + 1 : below;
    case kHalfUp:
      return place - below >= 0.5 ? below + 1 : below;
    case kUp:
      return std::ceil(place);
    case kUpIfShrinking:
      return shrinks ? std::ceil(place) : below;
    case kDown:
      break;
  }
  return below;
}

void resize_to_nearest(const Call& node) {
  const auto& a = node.attributes<ResizeAttributes>();
  AxisSources sources(node.input().shape);
  for (const ResizedAxis& resized : resized_axes(node)) {
    sources[resized.axis].resize(node.output().shape[resized.axis]);
    for (double index = 0; size_t& source : sources[resized.axis]) {
      // A place is an FP32 number, so that one which should be whole is.
      const double place = static_cast<float>(resized.centre(a.mapping, index++));
      source = resized.is_cropped(a, place) ? AxisSources::kOutside
                                            : resized.nearest_index(round_place(a.rounding, place, resized.scale < 1));
    }
  }
  node.give_exactly(Reals(node.output().shape.elements(), a.outside_value));
  sources.pick(node);
}

double filter_weight(const ResizeAttributes& attributes, double distance) {
  const double a = attributes.cubic_coefficient;
  const double x = std::fabs(distance);
  if (attributes.filter == ResizeAttributes::Filter::kLinear) return std::fmax(1 - x, 0);
  if (x <= 1) return (a + 2) * x * x * x - (a + 3) * x * x + 1;
  return x < 2 ? a * x * x * x - 5 * a * x * x + 8 * a * x - 4 * a : 0;
}

/// The indices and the weights that make an index of the output, with a neighbour of no weight on each side.
std::vector<std::pair<size_t, double>> filter_taps(const ResizeAttributes& a, const ResizedAxis& resized,
                                                   double index) {
  const double centre = resized.centre(a.mapping, index);
  if (resized.is_cropped(a, centre)) return {};
  const double stretch = a.antialiases != 0 ? std::fmin(std::fmax(resized.scale, 1 / resized.from), 1) : 1;
  const auto reach = static_cast<int64_t>((a.filter == ResizeAttributes::Filter::kLinear ? 1 : 2) / stretch) + 1;
  std::vector<std::pair<size_t, double>> taps;
  double total = 0;
  for (int64_t offset = -reach; offset <= reach; ++offset) {
    const double source = std::floor(centre) + static_cast<double>(offset);
    if (a.excludes_outside != 0 && (source < 0 || source >= resized.from)) continue;
    total += taps.emplace_back(resized.nearest_index(source), filter_weight(a, (source - centre) * stretch)).second;
  }
  for (auto& [source, weight] : taps) weight /= total;
  return taps;
}

}  // namespace

template <>
void formula<kResize>(Call& node) {
  const auto& a = node.attributes<ResizeAttributes>();
  if (a.filter == ResizeAttributes::Filter::kNearest) return resize_to_nearest(node);
  Shape shape = node.input().shape;
  Reals reals = node.reals();
  // The largest of the elements near each.
  Reals nearby = reals;
  for (const ResizedAxis& resized : resized_axes(node)) {
    const std::vector<Indices> sources = lines_along(shape, static_cast<int64_t>(resized.axis));
    shape[resized.axis] = node.output().shape[resized.axis];
    const std::vector<Indices> targets = lines_along(shape, static_cast<int64_t>(resized.axis));
    const Reals old_reals = std::exchange(reals, Reals(shape.elements()));
    const Reals old_nearby = std::exchange(nearby, Reals(shape.elements()));
    for (size_t index = 0; index < shape[resized.axis]; ++index) {
      const auto taps = filter_taps(a, resized, static_cast<double>(index));
      for (size_t line = 0; line < targets.size(); ++line) {
        const size_t target = targets[line][index];
        if (taps.empty()) reals[target] = a.outside_value;
        for (const auto& [source, weight] : taps) {
          if (weight != 0) reals[target] += weight * old_reals[sources[line][source]];
          nearby[target] = greatest(nearby[target], std::fabs(old_nearby[sources[line][source]]));
        }
      }
    }
  }
  node.give(reals, nearby);
  // No format says whether a weight of 0 hides an infinity.
  for (size_t index = 0; index < nearby.size(); ++index) {
    if (!std::isfinite(nearby[index])) node.bounds[index] = INFINITY;
  }
}

}  // namespace weebill::backends::reference
