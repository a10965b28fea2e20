#include "graph/primitives/grid_sample.h"

#include <algorithm>

#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/weighted_taps.h"
#include "graph/step.h"
#include "operators/split_range.h"

namespace weebill::graph {
namespace {

using enum GridSampleAttributes::Filter;
using enum GridSampleAttributes::Outside;
using enum GridSampleAttributes::Units;

constexpr size_t kMostAxes = 4;
/// What one point takes with the widest filter on so many axes.
constexpr size_t kMostTaps = 256;

Status check(NodeRef node) { return require_fp32_or_fp64(node, 2); }

Status infer(RankedNode node) {
  const Shape& image = node.input().shape;
  const Shape& points = node.input(1).shape;
  if (image.rank < 3 || image.rank > 2 + kMostAxes || points.rank < 2 || sizes_differ(image[0], points[0]) ||
      sizes_differ(points.from_end(0), image.rank - 2))
    return invalid("points of the shape %s don't suit an image of %s", points.text().c_str(), image.text().c_str());
  Shape shape = {std::min(image[0], points[0]), image[1]};
  for (size_t axis = 1; axis + 1 < points.rank; ++axis) shape.push(points[axis]);
  node.output().shape = shape;
  return kSuccess;
}

/// One axis of the image.
template <class Real>
class Sampler {
 public:
  Sampler() = default;
  Sampler(GridSampleAttributes attributes, size_t length, size_t stride)
      : a_(attributes), last_(static_cast<Real>(length) - 1), margin_(a_.units == kEdges ? 0.5 : 0), stride_(stride) {}

  size_t width() const { return a_.filter == kNearest ? 1 : a_.filter == kLinear ? 2 : 4; }

  /// Gives width() of them. One that lies outside has no weight.
  void find_taps(Real coordinate, WeightedTap<Real>* taps) const {
    constexpr Real kFar = 0x1p60;
    Real place = a_.units == kPixels    ? coordinate
                 : a_.units == kCentres ? (coordinate + 1) / 2 * last_
                                        : ((coordinate + 1) * (last_ + 1) - 1) / 2;
    place = place > -kFar ? std::min(place, kFar) : -kFar;
    if (a_.filter == kNearest) {
      taps[0] = tap(std::nearbyint(place), 1);
      return;
    }
    const Real below = round_down_to_whole(place);
    const Real share = place - below;
    if (a_.filter == kLinear) {
      taps[0] = tap(below, 1 - share);
      taps[1] = tap(below + 1, share);
      return;
    }
    constexpr Real kKeys = -0.75;
    const auto near = [](Real x) { return ((kKeys + 2) * x - (kKeys + 3)) * x * x + 1; };
    const auto far = [](Real x) { return (((x - 5) * x + 8) * x - 4) * kKeys; };
    taps[0] = tap(below - 1, far(1 + share));
    taps[1] = tap(below, near(share));
    taps[2] = tap(below + 1, near(1 - share));
    taps[3] = tap(below + 2, far(2 - share));
  }

 private:
  static Real round_down_to_whole(Real x) {
    const auto whole = static_cast<Real>(static_cast<int64_t>(x));
    return whole > x ? whole - 1 : whole;
  }

  WeightedTap<Real> tap(Real index, Real weight) const {
    if (index < 0 || index > last_) {
      if (a_.outside == kZeros) return {0, 0};
      if (const Real span = last_ + 2 * margin_; a_.outside == kReflection && span > 0)
        index = span - std::abs(span - std::fmod(std::abs(index + margin_), 2 * span)) - margin_;
      index = std::clamp<Real>(index, 0, last_);
    }
    return {static_cast<size_t>(static_cast<int64_t>(index)) * stride_, weight};
  }

  GridSampleAttributes a_ = {};
  Real last_ = 0;
  Real margin_ = 0;
  size_t stride_ = 0;
};

/// Finds the taps of a block of points once, and takes every channel through them.
template <class Real>
void sample(ShapedNode node, const Threads& threads) {
  const Shape& image = node.input().shape;
  const size_t axes = image.rank - 2;
  const size_t plane = image.product(2, image.rank);
  const size_t points = node.output().shape.product(2, node.output().shape.rank);
  Sampler<Real> samplers[kMostAxes];
  size_t taps_per_point = 1;
  for (size_t depth = 0; depth < axes; ++depth) {
    samplers[depth] = {node.attributes<GridSampleAttributes>(), image.from_end(depth),
                       image.product(image.rank - depth, image.rank)};
    taps_per_point *= samplers[depth].width();
  }
  threads.for_ranges(image[0] * points, taps_per_point * (image[1] + 8), [&](Range some) {
    WeightedTap<Real> taps[4 * kMostTaps];
    for_each_outer_index(some, points, [&](size_t member, Range its_points) {
      for (size_t first = its_points.begin, count = 0; first < its_points.end; first += count) {
        count = std::min(its_points.end - first, std::size(taps) / taps_per_point);
        const Real* coordinate = at<Real>(node.input(1).data) + (member * points + first) * axes;
        for (WeightedTap<Real>* own = taps; own < taps + count * taps_per_point; own += taps_per_point) {
          samplers[0].find_taps(*coordinate++, own);
          for (size_t depth = 1, width = samplers[0].width(), found = width; depth < axes; ++depth, found *= width) {
            WeightedTap<Real> along[4];
            samplers[depth].find_taps(*coordinate++, along);
            for (size_t tap = width; tap-- > 0;) {
              for (size_t index = 0; index < found; ++index) own[tap * found + index] = own[index].times(along[tap]);
            }
          }
        }
        sum_taps<Real>({taps, count * taps_per_point}, taps_per_point, image[1],
                       at<Real>(node.input().data) + member * image[1] * plane, plane,
                       at<Real>(node.output().data) + member * image[1] * points + first, points);
      }
    });
  });
}

class GridSampleStep final : public Step {
  Status run(ShapedNode node, const Threads& threads) override {
    if (node.input().shape.elements() == 0) return invalid("its image is empty");
    if (std::ranges::max(node.input().shape) > size_t{1} << 24 && node.input().type.element == Element::kFloat)
      return invalid("FP32 coordinates can't tell the pixels of %s apart", node.input().shape.text().c_str());
    node.input().type.element == Element::kDouble ? sample<double>(node, threads) : sample<float>(node, threads);
    return kSuccess;
  }
};

}  // namespace

constinit decltype(kGridSample) kGridSample({
    .inputs = {kData, kData},
    .check = check,
    .infer = infer,
    .lower = lower_to<GridSampleStep>,
});

}  // namespace weebill::graph
