#include <cmath>

#include "graph/passes/editor.h"
#include "graph/passes/passes.h"
#include "graph/primitives/binary.h"
#include "graph/primitives/convolution.h"
#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/support/gemm_operands.h"

namespace weebill::graph {
namespace {

/// What a binary node with a constant does to each channel: x × scale + shift.
struct Affine {
  xnn_binary_operator operation;
  /// Whether x is the first operand.
  bool x_is_first;
  const float* constants;
  size_t step;

  bool is_affine() const {
    return operation == xnn_binary_add || operation == xnn_binary_subtract || operation == xnn_binary_multiply ||
           (operation == xnn_binary_divide && x_is_first);
  }
  bool scales() const { return operation != xnn_binary_add && (operation != xnn_binary_subtract || !x_is_first); }

  double scale(size_t channel) const {
    if (operation == xnn_binary_multiply) return constants[channel * step];
    if (operation == xnn_binary_divide) return 1.0 / constants[channel * step];
    return scales() ? -1 : 1;
  }

  double shift(size_t channel) const {
    if (operation != xnn_binary_add && operation != xnn_binary_subtract) return 0;
    return constants[channel * step] * (operation == xnn_binary_subtract && x_is_first ? -1.0 : 1.0);
  }
};

bool has_channels_last(NodeRef product) {
  return product.is(kFullyConnected) ? product.attributes<FullyConnectedAttributes>().is_transposed
                                     : product.attributes<ConvolutionAttributes>().has_channels_last();
}

/// The product's output channels, or 0 if `constant` can't go into its weights.
size_t foldable_channels(NodeRef product, const Value& constant) {
  const bool is_matrix = product.is(kFullyConnected);
  if (!has_weights(product)) return 0;
  if (!constant.is_constant() || !product->clamp.is_open() || !packs_constants(product) ||
      product.input(kFilter).type.element != Element::kFloat || constant.type.element != Element::kFloat) {
    return 0;
  }
  const size_t channels = is_matrix ? product.input(kFilter).shape.size(has_channels_last(product) ? 1 : 0)
                                    : product.attributes<ConvolutionAttributes>().output_channels();
  const size_t count = constant.shape.elements();
  const bool keeps_shape = constant.shape.settled().rank <= std::max<size_t>(product.output().shape.least_rank(), 1);
  return keeps_shape && count == constant.shape.from_end(0) && (count == 1 || count == channels) ? channels : 0;
}

/// False if the result is not finite, or a tiny scale has made it a denormal, which a run would flush.
bool transform(const Affine& affine, size_t channel, bool shifts, float old, float& changed) {
  const double exact = old * affine.scale(channel) + (shifts ? affine.shift(channel) : 0);
  changed = static_cast<float>(exact);
  return std::isfinite(changed) && (exact == 0 || std::isnormal(changed) || std::abs(affine.scale(channel)) >= 0x1p-24);
}

Status fold(Editor& editor, NodeRef product, NodeRef node, const Affine& affine, size_t channels) {
  const Type type = product.input(kFilter).type;
  Array<Value>& values = node.graph().values;
  ValueId filter = product.inputs()[kFilter];
  ValueId bias = kNoValue;
  bool is_sound = true;
  WEEBILL_TRY(editor.add_constant(type, {channels}, bias));
  for (size_t channel = 0; channel < channels; ++channel) {
    const float old = product.has_input(kBias) ? at<float>(product.input(kBias).data)[channel] : 0;
    is_sound &= transform(affine, channel, true, old, at<float>(values[bias].data)[channel]);
  }
  if (affine.scales()) {
    WEEBILL_TRY(editor.add_constant(type, product.input(kFilter).shape.settled(), filter));
    const float* old = at<float>(product.input(kFilter).data);
    const size_t count = values[filter].shape.elements();
    const size_t run = has_channels_last(product) ? 1 : count / channels;
    for (size_t first = 0, channel = 0; first < count;
         first += run, channel = channel + 1 == channels ? 0 : channel + 1) {
      for (size_t index = first; index < first + run; ++index) {
        is_sound &= transform(affine, channel, false, old[index], at<float>(values[filter].data)[index]);
      }
    }
  }
  if (!is_sound) return kSuccess;
  editor.set_input(product, kFilter, filter);
  editor.set_input(product, kBias, bias);
  editor.absorb(product, node);
  return kSuccess;
}

}  // namespace

Status fold_scales_and_shifts(Graph& graph) {
  return Editor::rewrite(graph, [](Editor& editor, NodeRef node) {
    for (size_t x = 0; x < 2 && node.is(kBinary); ++x) {
      const NodeRef product = editor.private_producer(node, x);
      const Value& constant = node.input(1 - x);
      const Affine affine{node.attributes<xnn_binary_operator>(), x == 0, at<float>(constant.data),
                          constant.shape.elements() == 1 ? 0U : 1U};
      const size_t channels = affine.is_affine() ? foldable_channels(product, constant) : 0;
      if (channels != 0) return fold(editor, product, node, affine, channels);
    }
    return kSuccess;
  });
}

}  // namespace weebill::graph
