#pragma once

#include <cstddef>

#include "graph/primitives/convolution.h"
#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/support/gemm_operands.h"

namespace weebill::graph {

/// Which output channel each element of a filter belongs to.
struct FilterLayout {
  /// For a node with weights whose filter is a constant.
  explicit FilterLayout(NodeRef node) : elements(node.input(kFilter).shape.elements()) {
    if (const FullyConnectedAttributes* matrix = node.as(kFullyConnected)) {
      has_channels_last = matrix->is_transposed;
      channels = node.input(kFilter).shape.size(has_channels_last ? 1 : 0);
    } else {
      has_channels_last = node.attributes<ConvolutionAttributes>().has_channels_last();
      channels = node.attributes<ConvolutionAttributes>().output_channels();
    }
  }

  /// How many elements a channel has.
  size_t depth() const { return channels == 0 ? 0 : elements / channels; }

  /// Calls visit(index, channel) for each element, in the order of memory.
  void for_each(auto visit) const {
    const size_t run = has_channels_last ? 1 : depth();
    for (size_t first = 0, channel = 0; first < elements; first += run) {
      for (size_t index = first; index < first + run; ++index) visit(index, channel);
      if (++channel == channels) channel = 0;
    }
  }

  size_t elements;
  size_t channels;
  bool has_channels_last;
};

}  // namespace weebill::graph
