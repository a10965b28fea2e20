#pragma once

#include <cstddef>

#include "graph/graph.h"

namespace weebill::graph {

struct ResizeAttributes {
  size_t height;
  size_t width;
  /// XNN_FLAG_ALIGN_CORNERS, XNN_FLAG_TENSORFLOW_LEGACY_MODE or 0.
  size_t flags;
};

/// Of an NHWC tensor.
extern const OpWith<ResizeAttributes> kResizeBilinear;

}  // namespace weebill::graph
