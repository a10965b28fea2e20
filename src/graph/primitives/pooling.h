#pragma once

#include <cstddef>
#include <cstdint>

#include "graph/primitives/support/sliding_window.h"

namespace weebill::graph {

struct PoolingAttributes {
  Window window;
  /// XNN_FLAG_TENSORFLOW_SAME_PADDING, or 0.
  uint32_t flags;
};

void name_fields(auto& f, PoolingAttributes& a) {
  name_fields(f, a.window);
  f.flag("same_padding", a.flags, XNN_FLAG_TENSORFLOW_SAME_PADDING);
}

// All of these take NHWC tensors.
extern const Primitive<"max_pooling", PoolingAttributes> kMaxPooling;
extern const Primitive<"average_pooling", PoolingAttributes> kAveragePooling;
/// Gives the maxima, then their indices. The strides equal the window, here and in unpooling, which takes both.
extern const Primitive<"argmax_pooling", PoolingAttributes> kArgmaxPooling;
extern const Primitive<"unpooling", PoolingAttributes> kUnpooling;

}  // namespace weebill::graph
