#include <cmath>

#include "graph/passes/editor.h"
#include "graph/passes/passes.h"
#include "graph/primitives/dequantize.h"
#include "graph/primitives/support/gemm_operands.h"
#include "graph/primitives/support/numbers.h"
#include "graph/primitives/unary.h"

namespace weebill::graph {
namespace {

bool is_conversion(NodeRef node) { return is_unary(node, xnn_unary_convert); }

/// The integers from which an input of `node` is dequantized, or kNoValue.
ValueId integers_of(Editor& editor, NodeRef node, size_t input) {
  const NodeRef producer = editor.producer(node, input);
  const bool dequantizes =
      producer.is(kDequantize) || (is_conversion(producer) && producer.input().type.is_quantized_byte());
  return dequantizes ? producer.inputs()[0] : kNoValue;
}

/// Gives the bias in the units of the product's sums, or leaves kNoValue if it isn't constant or doesn't fit.
Status quantize_bias(Editor& editor, NodeRef node, ValueId input, ValueId filter, ValueId& bias) {
  Array<Value>& values = node.graph().values;
  const ValueId source = node.input(kBias).is_constant() ? node.inputs()[kBias] : integers_of(editor, node, kBias);
  if (source == kNoValue || !values[source].is_constant()) return kSuccess;
  const size_t channels = values[source].shape.elements();
  const Type weights = values[filter].type;
  if (weights.scales != nullptr && values[filter].shape.size(weights.axis) != channels) return kSuccess;
  ValueId quantized = kNoValue;
  WEEBILL_TRY(editor.add_constant({Element::kInt32, Scaling::kPerTensor}, {channels}, quantized));
  for (size_t channel = 0; channel < channels; ++channel) {
    double real = 0;
    load_numbers(values[source].type.element, values[source].data, channel, 0, 1, &real);
    real = (real - values[source].type.zero_point) * scale_at(values[source], channel);
    const float unit =
        values[input].type.scale * (weights.scales == nullptr ? weights.scale : at<float>(weights.scales)[channel]);
    const double steps = std::nearbyint(real / unit);
    if (!(std::abs(steps) <= INT32_MAX)) return kSuccess;
    at<int32_t>(values[quantized].data)[channel] = static_cast<int32_t>(steps);
  }
  bias = quantized;
  return kSuccess;
}

/// Has `node` read integers and write those of `quantize`, if its op has that form.
Status fuse(Editor& editor, NodeRef node, NodeRef quantize) {
  constexpr size_t kMaxInputs = 16;
  if (node->input_count > kMaxInputs || node->output_count != 1 || node->op->has(kSizesOutputsInRun) ||
      node->op->quantization(node, quantize.output().type.element) == Quantization::kNever)
    return kSuccess;
  ValueId inputs[kMaxInputs];
  for (size_t index = 0; index < node->input_count; ++index) {
    inputs[index] = node.inputs()[index];
    if (!node.has_input(index) || node->op->reads_for_shape(index) || !node.input(index).type.is_float()) continue;
    inputs[index] = kNoValue;
    if (has_weights(node) && index == kBias) {
      WEEBILL_TRY(quantize_bias(editor, node, inputs[0], inputs[kFilter], inputs[index]));
    } else {
      inputs[index] = integers_of(editor, node, index);
    }
    if (inputs[index] == kNoValue || (node->op->packs(index) && !node.graph().values[inputs[index]].is_constant()))
      return kSuccess;
  }
  // The op's own check tells whether it has the form.
  std::swap_ranges(inputs, inputs + node->input_count, node.inputs().begin());
  std::swap(node.outputs()[0], quantize.outputs()[0]);
  const bool has_form = node.check() == kSuccess;
  std::swap_ranges(inputs, inputs + node->input_count, node.inputs().begin());
  std::swap(node.outputs()[0], quantize.outputs()[0]);
  if (!has_form) return kSuccess;
  for (size_t index = 0; index < node->input_count; ++index) editor.set_input(node, index, inputs[index]);
  editor.absorb(node, quantize);
  return kSuccess;
}

}  // namespace

Status fuse_quantized(Graph& graph) {
  return Editor::rewrite(graph, [](Editor& editor, NodeRef node) {
    // Moves are done on the integers, so that conversions lie next to the nodes that compute.
    if (Editor::is_move(node)) {
      const NodeRef producer = editor.private_producer(node);
      return is_conversion(producer) && producer.input().type.is_quantized_byte() ? Editor::exchange(producer, node)
                                                                                  : kSuccess;
    }
    if (!is_conversion(node) || !node.input().type.is_float() || !node.output().type.is_quantized_byte())
      return kSuccess;
    WEEBILL_TRY(editor.hoist(node));
    const ValueId integers = integers_of(editor, node, 0);
    if (integers != kNoValue && node.graph().values[integers].type == node.output().type)
      return editor.bypass(node, integers);
    const NodeRef producer = editor.private_producer(node);
    return producer ? fuse(editor, producer, node) : kSuccess;
  });
}

}  // namespace weebill::graph
