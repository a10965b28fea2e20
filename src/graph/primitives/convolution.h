#pragma once

#include <cstddef>
#include <cstdint>

#include "graph/primitives/support/sliding_window.h"

namespace weebill::graph {

struct ConvolutionAttributes {
  Window window;
  /// XNN_FLAG_TENSORFLOW_SAME_PADDING, and XNN_FLAG_DEPTHWISE_CONVOLUTION for a filter whose channels come last.
  uint32_t flags;
  uint32_t groups;
  size_t group_input_channels;
  size_t group_output_channels;
  /// Only for deconvolution.
  uint32_t adjustment_height = 0;
  uint32_t adjustment_width = 0;

  size_t output_channels() const { return multiply_sizes(groups, group_output_channels); }
  bool has_channels_last() const { return (flags & XNN_FLAG_DEPTHWISE_CONVOLUTION) != 0; }
  bool is_depthwise() const { return group_input_channels == 1 && group_output_channels == 1; }
  bool is_pointwise() const {
    return window.taps() == 1 && window.stride_height == 1 && window.stride_width == 1 && !has_padding(window);
  }
};

void name_fields(auto& f, ConvolutionAttributes& a) {
  name_fields(f, a.window);
  f.flag("same_padding", a.flags, XNN_FLAG_TENSORFLOW_SAME_PADDING);
  f.flag("filter_is_1hwo", a.flags, XNN_FLAG_DEPTHWISE_CONVOLUTION);
  f("groups", a.groups);
  f("group_input_channels", a.group_input_channels);
  f("group_output_channels", a.group_output_channels);
  f("adjustment_height", a.adjustment_height);
  f("adjustment_width", a.adjustment_width);
}

// Each takes an NHWC input, a filter and an optional bias.
extern const Primitive<"convolution", ConvolutionAttributes> kConvolution;
extern const Primitive<"deconvolution", ConvolutionAttributes> kDeconvolution;

/// For Settings::choose_shortcut: Winograd's algorithm, for the convolutions that it makes faster.
Lowering winograd_lowering(NodeRef node);

}  // namespace weebill::graph
