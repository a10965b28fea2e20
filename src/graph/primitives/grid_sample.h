#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

struct GridSampleAttributes {
  enum class Filter : uint8_t { kLinear, kNearest, kCubic };
  enum class Outside : uint8_t { kZeros, kBorder, kReflection };
  /// −1 and 1 are the outer edges of the first and the last pixel, or their centres. Or else 0 is the first one's
  /// centre, and 1 the second one's.
  enum class Units : uint8_t { kEdges, kCentres, kPixels };

  Filter filter;
  Outside outside;
  Units units;
};

void name_fields(auto& f, GridSampleAttributes& a) {
  using A = GridSampleAttributes;
  f("filter", a.filter, A::Filter::kLinear, A::Filter::kCubic);
  f("outside", a.outside, A::Outside::kZeros, A::Outside::kReflection);
  f("units", a.units, A::Units::kEdges, A::Units::kPixels);
}

/// Takes an image [batch, channels, up to four axes] and points [batch, any axes, a coordinate for each of the image's,
/// innermost first], both in FP32 or FP64. It gives the image at each point, as [batch, channels, the points' axes]. A
/// coordinate that is not finite lies outside, and NaN before the start.
extern const Primitive<"grid_sample", GridSampleAttributes> kGridSample;

}  // namespace weebill::graph
