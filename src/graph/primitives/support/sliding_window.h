// What convolution and pooling share.
#pragma once

#include "graph/graph.h"
#include "operators/window.h"

namespace weebill::graph {

void name_fields(auto& f, Window& w) {
  f("pad_top", w.pad_top);
  f("pad_right", w.pad_right);
  f("pad_bottom", w.pad_bottom);
  f("pad_left", w.pad_left);
  f("height", w.height);
  f("width", w.width);
  f("stride_height", w.stride_height);
  f("stride_width", w.stride_width);
  f("dilation_height", w.dilation_height);
  f("dilation_width", w.dilation_width);
}

inline bool has_padding(const Window& w) { return (w.pad_top | w.pad_right | w.pad_bottom | w.pad_left) != 0; }

/// Gives the first output the shape that `window` makes of the NHWC input, which may be nothing but padding.
[[nodiscard]] Status slide(RankedNode node, Window window, uint32_t flags, size_t channels);

}  // namespace weebill::graph
