// The nodes that pool and resize images.
#include "api/subgraph.h"
#include "graph/primitives/pooling.h"
#include "graph/primitives/resize.h"

using namespace weebill;
using namespace weebill::graph;

xnn_status xnn_define_average_pooling_2d(xnn_subgraph_t subgraph, uint32_t pad_top, uint32_t pad_right,
                                         uint32_t pad_bottom, uint32_t pad_left, uint32_t height, uint32_t width,
                                         uint32_t stride_height, uint32_t stride_width, float output_min,
                                         float output_max, uint32_t input_id, uint32_t output_id, uint32_t flags) {
  const Window window{pad_top, pad_right, pad_bottom, pad_left, height, width, stride_height, stride_width};
  return define(subgraph, kAveragePooling, {window, flags & XNN_FLAG_TENSORFLOW_SAME_PADDING}, {input_id}, {output_id},
                {output_min, output_max});
}

xnn_status xnn_define_max_pooling_2d(xnn_subgraph_t subgraph, uint32_t pad_top, uint32_t pad_right, uint32_t pad_bottom,
                                     uint32_t pad_left, uint32_t height, uint32_t width, uint32_t stride_height,
                                     uint32_t stride_width, uint32_t dilation_height, uint32_t dilation_width,
                                     float output_min, float output_max, uint32_t input_id, uint32_t output_id,
                                     uint32_t flags) {
  const Window window{pad_top, pad_right,     pad_bottom,   pad_left,        height,
                      width,   stride_height, stride_width, dilation_height, dilation_width};
  return define(subgraph, kMaxPooling, {window, flags & XNN_FLAG_TENSORFLOW_SAME_PADDING}, {input_id}, {output_id},
                {output_min, output_max});
}

xnn_status xnn_define_argmax_pooling_2d(xnn_subgraph_t subgraph, uint32_t pad_top, uint32_t pad_right,
                                        uint32_t pad_bottom, uint32_t pad_left, uint32_t height, uint32_t width,
                                        uint32_t input_id, uint32_t output_value_id, uint32_t output_index_id,
                                        uint32_t flags) {
  const Window window{pad_top, pad_right, pad_bottom, pad_left, height, width, height, width};
  return define(subgraph, kArgmaxPooling, {window, flags & XNN_FLAG_TENSORFLOW_SAME_PADDING}, {input_id},
                {output_value_id, output_index_id});
}

xnn_status xnn_define_unpooling_2d(xnn_subgraph_t subgraph, uint32_t pad_top, uint32_t pad_right, uint32_t pad_bottom,
                                   uint32_t pad_left, uint32_t height, uint32_t width, uint32_t input_value_id,
                                   uint32_t input_index_id, uint32_t output_id, uint32_t /*flags*/) {
  const Window window{pad_top, pad_right, pad_bottom, pad_left, height, width, height, width};
  return define(subgraph, kUnpooling, {window, 0}, {input_value_id, input_index_id}, {output_id});
}

xnn_status xnn_define_static_resize_bilinear_2d(xnn_subgraph_t subgraph, size_t new_height, size_t new_width,
                                                uint32_t input_id, uint32_t output_id, uint32_t flags) {
  using enum ResizeAttributes::Mapping;
  WEEBILL_TRY(require_nonzero("new_height", new_height));
  WEEBILL_TRY(require_nonzero("new_width", new_width));
  if (flags != 0 && flags != XNN_FLAG_ALIGN_CORNERS && flags != XNN_FLAG_TENSORFLOW_LEGACY_MODE)
    return invalid("flags is %#x, and may ask for aligned corners or the legacy mode, but no more", flags);
  const int64_t sizes[] = {static_cast<int64_t>(new_height), static_cast<int64_t>(new_width)};
  ValueId sizes_id = kNoValue;
  WEEBILL_TRY(define_list(subgraph, sizes, sizes_id));
  const auto mapping = flags == 0 ? kHalfPixel : flags == XNN_FLAG_ALIGN_CORNERS ? kAlignCorners : kAsymmetric;
  return define(subgraph, graph::kResize, {{2, {-3, -2}}, ResizeAttributes::Filter::kLinear, mapping},
                {input_id, kNoValue, kNoValue, sizes_id}, {output_id});
}
