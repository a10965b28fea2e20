#include <cmath>

#include "graph/passes/editor.h"
#include "graph/passes/filter_layout.h"
#include "graph/passes/passes.h"
#include "graph/primitives/binary.h"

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

/// Whether `constant` has a number for each output channel of `layer`, or one for all, that can go into its weights.
bool can_take(NodeRef layer, const Value& constant, bool scales) {
  if (!has_weights(layer) || layer->input_count <= kBias || !constant.is_constant() || !layer->clamp.is_open() ||
      !packs_constants(layer) || constant.type.element != Element::kFloat) {
    return false;
  }
  if (layer.input(kFilter).type.element != Element::kFloat && (scales || has_scaled_bias(layer))) return false;
  const size_t channels = FilterLayout(layer).channels;
  const size_t count = constant.shape.elements();
  const bool keeps_shape = constant.shape.least_rank() <= std::max<size_t>(layer.output().shape.least_rank(), 1);
  return channels != 0 && keeps_shape && count == constant.shape.from_end(0) && (count == 1 || count == channels);
}

/// False if the result is not finite, or a tiny scale has made it a denormal, which a run would flush.
bool transform(const Affine& affine, size_t channel, bool shifts, float old, float& changed) {
  const double exact = old * affine.scale(channel) + (shifts ? affine.shift(channel) : 0);
  changed = static_cast<float>(exact);
  return std::isfinite(changed) && (exact == 0 || std::isnormal(changed) || std::abs(affine.scale(channel)) >= 0x1p-24);
}

Status fold(Editor& editor, NodeRef layer, NodeRef node, const Affine& affine) {
  const FilterLayout layout(layer);
  const Type type{Element::kFloat};
  Array<Value>& values = node.graph().values;
  ValueId filter = layer.inputs()[kFilter];
  ValueId bias = kNoValue;
  bool is_sound = true;
  WEEBILL_TRY(editor.add_constant(type, {layout.channels}, bias));
  for (size_t channel = 0; channel < layout.channels; ++channel) {
    const float old = layer.has_input(kBias) ? at<float>(layer.input(kBias).data)[channel] : 0;
    is_sound &= transform(affine, channel, true, old, at<float>(values[bias].data)[channel]);
  }
  if (affine.scales()) {
    WEEBILL_TRY(editor.add_constant(type, layer.input(kFilter).shape.settled(), filter));
    const float* old = at<float>(layer.input(kFilter).data);
    auto* const scaled = at<float>(values[filter].data);
    layout.for_each([&](size_t index, size_t channel) {
      is_sound &= transform(affine, channel, false, old[index], scaled[index]);
    });
  }
  if (!is_sound) return kSuccess;
  editor.set_input(layer, kFilter, filter);
  editor.set_input(layer, kBias, bias);
  editor.absorb(layer, node);
  return kSuccess;
}

}  // namespace

Status fold_scales_and_shifts(Graph& graph) {
  return Editor::rewrite(graph, [](Editor& editor, NodeRef node) {
    for (size_t x = 0; x < 2 && node.is(kBinary); ++x) {
      const NodeRef layer = editor.private_producer(node, x);
      const Value& constant = node.input(1 - x);
      const Affine affine{*node.as(kBinary), x == 0, at<float>(constant.data),
                          constant.shape.elements() == 1 ? 0U : 1U};
      if (!affine.is_affine() || !can_take(layer, constant, affine.scales())) continue;
      // Layers that share their weights, as ALBERT's do, must go on sharing the packed form, which holds the bias.
      if (affine.operation == xnn_binary_add && !layer.has_input(kBias) && constant.shape.has_rank(1) &&
          constant.shape.elements() == FilterLayout(layer).channels) {
        editor.set_input(layer, kBias, node.inputs()[1 - x]);
        editor.absorb(layer, node);
        return kSuccess;
      }
      constexpr size_t kFewestToShare = size_t{64} << 10;
      if (editor.is_private(layer.inputs()[kFilter]) || layer.input(kFilter).shape.elements() < kFewestToShare)
        return fold(editor, layer, node, affine);
    }
    return kSuccess;
  });
}

}  // namespace weebill::graph
