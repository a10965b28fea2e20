#include <cmath>

#include "graph/passes/editor.h"
#include "graph/passes/passes.h"
#include "graph/primitives/dequantize.h"
#include "graph/primitives/gather.h"
#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/support/gemm_operands.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

/// The large constant that an input is widened from, or kNoValue.
ValueId narrow_source(Editor& editor, NodeRef node, size_t input) {
  const NodeRef producer = editor.producer(node, input);
  const bool suits = producer.is(kDequantize) && !producer.has_input(1) && producer.input().is_constant() &&
                     producer.input().shape.elements() >= kFewestNarrowWeights;
  return suits ? producer.inputs()[0] : kNoValue;
}

/// Gives the bias in units of the filter's scales, or kNoValue if one of them can't be divided by.
Status scale_bias(Editor& editor, NodeRef node, ValueId& bias) {
  const size_t channels = node.has_input(kBias) ? node.input(kBias).shape.elements() : 0;
  WEEBILL_TRY(editor.add_constant({Element::kFloat}, {channels}, bias));
  auto* const scaled = at<float>(node.graph().values[bias].data);
  const Type& filter = node.input(kFilter).type;
  for (size_t channel = 0; channel < node.input(kFilter).scale_count() || channel == 0; ++channel) {
    if (!std::isnormal(filter.scales == nullptr ? filter.scale : at<float>(filter.scales)[channel])) bias = kNoValue;
  }
  for (size_t channel = 0; bias != kNoValue && channel < channels; ++channel) {
    scaled[channel] = at<float>(node.input(kBias).data)[channel] /
                      (filter.scales == nullptr ? filter.scale : at<float>(filter.scales)[channel]);
    if (!std::isfinite(scaled[channel])) bias = kNoValue;
  }
  return kSuccess;
}

Status narrow_product(Editor& editor, NodeRef node) {
  ValueId other = narrow_source(editor, node, kFilter);
  if (other == kNoValue || node.input().type != Type{Element::kFloat}) return kSuccess;
  std::swap(other, node.inputs()[kFilter]);
  // Rows of nibbles are whole bytes.
  bool fits = packs_constants(node) && node.check() == kSuccess &&
              (node.input(kFilter).type.bits() >= 8 || node.input(kFilter).shape.from_end(0) % 2 == 0);
  ValueId bias = kNoValue;
  if (fits && has_scaled_bias(node)) {
    WEEBILL_TRY(scale_bias(editor, node, bias));
    fits = bias != kNoValue;
  }
  std::swap(other, node.inputs()[kFilter]);
  if (!fits) return kSuccess;
  editor.set_input(node, kFilter, other);
  if (bias != kNoValue && node.has_input(kBias)) editor.set_input(node, kBias, bias);
  return kSuccess;
}

}  // namespace

Status keep_weights_narrow(Graph& graph) {
  return Editor::rewrite(graph, [](Editor& editor, NodeRef node) {
    if (node.is(kFullyConnected)) return narrow_product(editor, node);
    const GatherAttributes* gather = node.as(kGather);
    if (gather == nullptr || gather->axis != 0 || gather->batch_axes != 0) return kSuccess;
    const bool is_tied = node.input().type == Type{Element::kFloat} && tied_product(node);
    const ValueId table = is_tied ? node.inputs()[0] : narrow_source(editor, node, 0);
    return table == kNoValue ? kSuccess : editor.replace(node, kDequantize, {}, {table, node.inputs()[1]});
  });
}

}  // namespace weebill::graph
