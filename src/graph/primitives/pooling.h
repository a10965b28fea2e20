#pragma once

#include <cstddef>
#include <cstdint>

#include "graph/graph.h"
#include "operators/window.h"

namespace weebill::graph {

struct PoolingAttributes {
  Window window;
  /// XNN_FLAG_TENSORFLOW_SAME_PADDING, or 0.
  uint32_t flags;
};

// All of these take NHWC tensors.
extern const OpWith<PoolingAttributes> kMaxPooling;
extern const OpWith<PoolingAttributes> kAveragePooling;
/// Gives the maxima, then their indices. The strides equal the window, here and in unpooling, which takes both.
extern const OpWith<PoolingAttributes> kArgmaxPooling;
extern const OpWith<PoolingAttributes> kUnpooling;

}  // namespace weebill::graph
