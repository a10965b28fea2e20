#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

struct RegionAttributes {
  enum class Mode : uint32_t {
    /// Of bilinear samples, as in ONNX's RoiAlign.
    kAverage,
    /// The largest of their weighted taps, as there too.
    kLargestTap,
    /// Of whole pixels, with the corners rounded and both included. An empty bin gives 0.
    kLargestPixel,
  };

  Mode mode;
  /// How many bins a region is cut into.
  uint32_t height;
  uint32_t width;
  /// Along each side of a bin, or 0 for one to each pixel.
  uint32_t samples = 0;
  /// Whether a pixel's centre is at 0.5. Otherwise it is at 0, and a region has at least one pixel.
  uint32_t has_half_pixels = 0;
};

void name_fields(auto& f, RegionAttributes& a) {
  f("mode", a.mode, RegionAttributes::Mode::kAverage, RegionAttributes::Mode::kLargestPixel);
  f("height", a.height, 1, INT32_MAX);
  f("width", a.width, 1, INT32_MAX);
  f("samples", a.samples, 0, INT32_MAX);
  f("has_half_pixels", a.has_half_pixels, 0, 1);
}

/// A side of a region may have so many samples. Only coordinates that are far off the image ask for more.
inline constexpr size_t kMostRegionSamples = size_t{1} << 16;

/// Takes images [batch, channels, height, width], regions [count, 4] as left, top, right and bottom, both in FP32 or
/// FP64, and the index of each one's image. It gives [count, channels, height, width].
extern const Primitive<"pool_regions", RegionAttributes> kPoolRegions;

}  // namespace weebill::graph
