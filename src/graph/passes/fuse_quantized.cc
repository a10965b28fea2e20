#include <cmath>

#include "graph/passes/editor.h"
#include "graph/passes/filter_layout.h"
#include "graph/passes/passes.h"
#include "graph/primitives/dequantize.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/support/numbers.h"
#include "graph/primitives/unary.h"

namespace weebill::graph {
namespace {

bool is_conversion(NodeRef node) { return is_unary(node, xnn_unary_convert); }

/// The integers from which an input of `node` is dequantized, or kNoValue.
ValueId integers_of(Editor& editor, NodeRef node, size_t input) {
  const NodeRef producer = editor.producer(node, input);
  const bool dequantizes =
      (producer.is(kDequantize) && !producer.has_input(1) && producer.input().type.scaling != Scaling::kNone &&
       producer.input().type.zero_points == nullptr) ||
      (is_conversion(producer) && producer.input().type.is_quantized_byte());
  return dequantizes ? producer.inputs()[0] : kNoValue;
}

/// How far from its zero point an 8-bit integer can be.
double reach_of(const Type& type) {
  const int32_t lowest = type.element == Element::kInt8 ? INT8_MIN : 0;
  return std::max(type.zero_point - lowest, lowest + UINT8_MAX - type.zero_point);
}

/// Whether every step has a real number of its own in `real`, from which quantizing finds it again.
bool survives_round_trip(const Type& integers, const Type& real) {
  const bool is_half = real.element == Element::kHalf;
  return integers.scale >= (is_half ? 0x1p-14F : 0x1p-120F) && integers.scale <= (is_half ? 0x1p7F : 0x1p119F);
}

/// Gives the bias in the units of the integer sums. It leaves kNoValue if the bias isn't constant, doesn't fit, or
/// would move by more than half a step of the output.
Status quantize_bias(Editor& editor, NodeRef node, const ValueId* integers, float output_step, ValueId& bias) {
  Array<Value>& values = node.graph().values;
  const ValueId source = node.input(kBias).is_constant() ? node.inputs()[kBias] : integers_of(editor, node, kBias);
  if (source == kNoValue || !values[source].is_constant() || values[source].type.bits() < 8) return kSuccess;
  const size_t channels = values[source].shape.elements();
  const Type weights = values[integers[kFilter]].type;
  if (weights.scaling == Scaling::kPerBlock ||
      (weights.scales != nullptr && values[integers[kFilter]].shape.size(weights.axis) != channels))
    return kSuccess;
  ValueId quantized = kNoValue;
  WEEBILL_TRY(editor.add_constant({Element::kInt32, Scaling::kPerTensor}, {channels}, quantized));
  for (size_t channel = 0; channel < channels; ++channel) {
    const auto [zero_point, scale] = quantization_at(values[source], channel);
    const double real = (number_at<double>(values[source], channel) - zero_point) * scale;
    const float unit = values[integers[0]].type.scale *
                       (weights.scales == nullptr ? weights.scale : at<float>(weights.scales)[channel]);
    // A pruned channel may have a scale of 0.
    const double steps = real == 0 ? 0 : std::nearbyint(real / unit);
    if (!(std::abs(steps) <= INT32_MAX && std::abs(steps * unit - real) <= output_step / 2)) return kSuccess;
    at<int32_t>(values[quantized].data)[channel] = static_cast<int32_t>(steps);
  }
  bias = quantized;
  return kSuccess;
}

/// For a node with weights that reads integers: whether each sum, with its bias, stays within INT32 for any input.
Status check_sums(NodeRef node, bool& do_fit) {
  const FilterLayout layout(node);
  const Value& filter = node.input(kFilter);
  Array<double> magnitudes;
  const auto all_fit = [&] {
    for (size_t channel = 0; channel < layout.channels; ++channel) {
      const double bias = node.has_input(kBias) ? number_at<double>(node.input(kBias), channel) : 0;
      if (std::abs(bias) + magnitudes[channel] * reach_of(node.input().type) > INT32_MAX) return false;
    }
    return true;
  };
  // Few layers come near enough to the limit that their weights have to be read.
  WEEBILL_TRY(magnitudes.assign(layout.channels, reach_of(filter.type) * static_cast<double>(layout.depth())));
  do_fit = all_fit();
  if (do_fit) return kSuccess;
  std::ranges::fill(magnitudes, 0);
  layout.for_each([&](size_t index, size_t channel) {
    magnitudes[channel] += std::abs(number_at<double>(filter, index) - filter.type.zero_point);
  });
  do_fit = all_fit();
  return kSuccess;
}

/// Whether a node can work on the integers that it has been given.
Status check_integer_form(NodeRef node, bool& has_form) {
  has_form = node.check() == kSuccess;
  // Dequantizing takes a scale of 0, and no operator does.
  node.for_each_input([&](size_t index, ValueId) { has_form &= node.input(index).type.scale > 0; });
  return has_form && has_weights(node) ? check_sums(node, has_form) : kSuccess;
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
      WEEBILL_TRY(quantize_bias(editor, node, inputs, quantize.output().type.scale, inputs[index]));
    } else {
      inputs[index] = integers_of(editor, node, index);
    }
    if (inputs[index] == kNoValue || (node->op->packs(index) && !node.graph().values[inputs[index]].is_constant()))
      return kSuccess;
  }
  const auto exchange_operands = [&] {
    std::swap_ranges(inputs, inputs + node->input_count, node.inputs().begin());
    std::swap(node.outputs()[0], quantize.outputs()[0]);
  };
  bool has_form = false;
  exchange_operands();
  WEEBILL_TRY(check_integer_form(node, has_form));
  exchange_operands();
  if (!has_form) return kSuccess;
  for (size_t index = 0; index < node->input_count; ++index) editor.set_input(node, index, inputs[index]);
  // From one scale to another, ties are common, and go as the quantizing had them.
  if (is_conversion(node)) *node.as(kUnary) = *quantize.as(kUnary);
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
    const NodeRef last = node;
    WEEBILL_TRY(editor.hoist(node));
    const ValueId integers = integers_of(editor, node, 0);
    // A bypass reaches only the nodes that have yet to be visited.
    if (integers != kNoValue && node.graph().values[integers].type == node.output().type &&
        survives_round_trip(node.output().type, node.input().type))
      return &*node == &*last ? editor.bypass(node, integers) : editor.replace(node, kCopy, {}, {integers});
    const NodeRef producer = editor.private_producer(node);
    return producer ? fuse(editor, producer, node) : kSuccess;
  });
}

}  // namespace weebill::graph
