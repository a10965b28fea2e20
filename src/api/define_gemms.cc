// The nodes that multiply.
#include "api/subgraph.h"
#include "graph/primitives/attention.h"
#include "graph/primitives/convolution.h"
#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/rope.h"

using namespace weebill;
using namespace weebill::graph;

namespace {

constexpr uint32_t kSame = XNN_FLAG_TENSORFLOW_SAME_PADDING;

Status require_constants(xnn_subgraph_t subgraph, Operands weights) {
  for (const ValueId id : weights) {
    if (const Value* value = find_value(subgraph, id);
        value != nullptr && value->type.bits() != 0 && !value->is_constant()) {
      return invalid("node %zu has the weights or the bias %u, which must be a constant", subgraph->graph.nodes.size(),
                     id);
    }
  }
  return kSuccess;
}

Status require_constants_unless_float(xnn_subgraph_t subgraph, ValueId filter_id, ValueId bias_id) {
  const Value* filter = find_value(subgraph, filter_id);
  return filter == nullptr || filter->type.is_float() ? kSuccess : require_constants(subgraph, {filter_id, bias_id});
}

Status define_windowed(xnn_subgraph_t subgraph, const OpWith<ConvolutionAttributes>& op,
                       const ConvolutionAttributes& attributes, Operands inputs, ValueId output_id, Clamp clamp) {
  WEEBILL_TRY(require_constants(subgraph, {inputs[1], inputs[2]}));
  return define(subgraph, op, attributes, inputs, {output_id}, clamp);
}

}  // namespace

xnn_status xnn_define_convolution_2d(xnn_subgraph_t subgraph, uint32_t pad_top, uint32_t pad_right, uint32_t pad_bottom,
                                     uint32_t pad_left, uint32_t height, uint32_t width, uint32_t stride_height,
                                     uint32_t stride_width, uint32_t dilation_height, uint32_t dilation_width,
                                     uint32_t groups, size_t group_input_channels, size_t group_output_channels,
                                     float output_min, float output_max, uint32_t input_id, uint32_t filter_id,
                                     uint32_t bias_id, uint32_t output_id, uint32_t flags) {
  const Window window{pad_top, pad_right,     pad_bottom,   pad_left,        height,
                      width,   stride_height, stride_width, dilation_height, dilation_width};
  return define_windowed(subgraph, kConvolution,
                         {window, flags & kSame, groups, group_input_channels, group_output_channels},
                         {input_id, filter_id, bias_id}, output_id, {output_min, output_max});
}

xnn_status xnn_define_depthwise_convolution_2d(xnn_subgraph_t subgraph, uint32_t pad_top, uint32_t pad_right,
                                               uint32_t pad_bottom, uint32_t pad_left, uint32_t height, uint32_t width,
                                               uint32_t stride_height, uint32_t stride_width, uint32_t dilation_height,
                                               uint32_t dilation_width, uint32_t depth_multiplier,
                                               size_t input_channels, float output_min, float output_max,
                                               uint32_t input_id, uint32_t filter_id, uint32_t bias_id,
                                               uint32_t output_id, uint32_t flags) {
  if (input_channels > UINT32_MAX) return invalid("input_channels is %zu, which is too many", input_channels);
  const Window window{pad_top, pad_right,     pad_bottom,   pad_left,        height,
                      width,   stride_height, stride_width, dilation_height, dilation_width};
  const uint32_t kept_flags = (flags & kSame) | XNN_FLAG_DEPTHWISE_CONVOLUTION;
  return define_windowed(subgraph, kConvolution,
                         {window, kept_flags, static_cast<uint32_t>(input_channels), 1, depth_multiplier},
                         {input_id, filter_id, bias_id}, output_id, {output_min, output_max});
}

xnn_status xnn_define_deconvolution_2d(xnn_subgraph_t subgraph, uint32_t pad_top, uint32_t pad_right,
                                       uint32_t pad_bottom, uint32_t pad_left, uint32_t adjustment_height,
                                       uint32_t adjustment_width, uint32_t height, uint32_t width,
                                       uint32_t stride_height, uint32_t stride_width, uint32_t dilation_height,
                                       uint32_t dilation_width, uint32_t groups, size_t group_input_channels,
                                       size_t group_output_channels, float output_min, float output_max,
                                       uint32_t input_id, uint32_t filter_id, uint32_t bias_id, uint32_t output_id,
                                       uint32_t /*flags*/) {
  const Window window{pad_top, pad_right,     pad_bottom,   pad_left,        height,
                      width,   stride_height, stride_width, dilation_height, dilation_width};
  return define_windowed(
      subgraph, kDeconvolution,
      {window, 0, groups, group_input_channels, group_output_channels, adjustment_height, adjustment_width},
      {input_id, filter_id, bias_id}, output_id, {output_min, output_max});
}

xnn_status xnn_define_fully_connected(xnn_subgraph_t subgraph, float output_min, float output_max, uint32_t input_id,
                                      uint32_t filter_id, uint32_t bias_id, uint32_t output_id, uint32_t flags) {
  WEEBILL_TRY(require_constants_unless_float(subgraph, filter_id, bias_id));
  return define(subgraph, kFullyConnected,
                {(flags & XNN_FLAG_TRANSPOSE_WEIGHTS) != 0, (flags & XNN_FLAG_TENSORFLOW_RESHAPE_2D) != 0},
                {input_id, filter_id, bias_id}, {output_id}, {output_min, output_max});
}

xnn_status xnn_define_fully_connected_sparse(xnn_subgraph_t subgraph, float output_min, float output_max,
                                             uint32_t input_id, uint32_t filter_id, uint32_t bias_id,
                                             uint32_t output_id, uint32_t flags) {
  return xnn_define_fully_connected(subgraph, output_min, output_max, input_id, filter_id, bias_id, output_id, flags);
}

xnn_status xnn_define_batch_matrix_multiply(xnn_subgraph_t subgraph, uint32_t input1_id, uint32_t input2_id,
                                            uint32_t output_id, uint32_t flags) {
  WEEBILL_TRY(require_constants_unless_float(subgraph, input2_id, kNoValue));
  return define(subgraph, kMatrixMultiply, {(flags & XNN_FLAG_TRANSPOSE_B) != 0}, {input1_id, input2_id}, {output_id});
}

xnn_status xnn_define_scaled_dot_product_attention(xnn_subgraph_t subgraph, xnn_attention_logits_cap_type cap_type,
                                                   const void* cap_params, uint32_t query_id, uint32_t key_id,
                                                   uint32_t value_id, uint32_t scale_id, uint32_t mask_id,
                                                   uint32_t output_id, uint32_t /*flags*/) {
  float cap = 0;
  if (cap_type == xnn_attention_logits_cap_type_tanh) {
    WEEBILL_TRY(require_pointer("cap_params", cap_params));
    cap = static_cast<const xnn_attention_logits_cap_tanh_params*>(cap_params)->cap;
    WEEBILL_TRY(require_scale("cap", cap));
  }
  return define(subgraph, graph::kAttention, {1, cap, AttentionAttributes::Keys::kRows},
                {query_id, key_id, value_id, mask_id, scale_id}, {output_id});
}

xnn_status xnn_define_rope(xnn_subgraph_t subgraph, size_t /*max_sequence_size*/, uint32_t input_id,
                           uint32_t weights_id, uint32_t output_id, uint32_t /*flags*/) {
  return define(subgraph, graph::kRope, {}, {input_id, weights_id}, {output_id});
}
