#include <cmath>

#include "graph/passes/editor.h"
#include "graph/passes/passes.h"
#include "graph/primitives/binary.h"
#include "graph/primitives/unary.h"

namespace weebill::graph {
namespace {

Status turn_into_clamp(Editor& editor, NodeRef node, xnn_binary_operator operation) {
  if (operation != xnn_binary_maximum && operation != xnn_binary_minimum) return kSuccess;
  const size_t x = node.input(1).is_constant() ? 0 : 1;
  const float bound = scalar_operand(node, 1 - x);
  if (std::isnan(bound)) return kSuccess;
  const Clamp clamp = operation == xnn_binary_maximum ? Clamp{.min = bound} : Clamp{.max = bound};
  return editor.replace(node, kUnary, UnaryAttributes::of(clamp), {node.inputs()[x]});
}

bool is_clamp(NodeRef node) { return is_unary(node, xnn_unary_clamp) && node.input().type == node.output().type; }

Clamp clamp_of(NodeRef node) {
  const auto [min, max] = node.attributes<UnaryAttributes>().params.clamp;
  return {min, max};
}

}  // namespace

Status fuse_activations(Graph& graph) {
  return Editor::rewrite(graph, [](Editor& editor, NodeRef node) {
    if (const xnn_binary_operator* operation = node.as(kBinary)) WEEBILL_TRY(turn_into_clamp(editor, node, *operation));
    if (!is_clamp(node)) return kSuccess;
    WEEBILL_TRY(editor.hoist(node));
    const NodeRef producer = editor.private_producer(node);
    if (is_clamp(producer)) {
      producer.attributes<UnaryAttributes>() = UnaryAttributes::of(clamp_of(producer).then(clamp_of(node)));
    } else if (producer.has(kClamps) && node.output().type.element != Element::kInt32) {
      producer->clamp = producer->clamp.then(clamp_of(node));
    } else {
      return kSuccess;
    }
    editor.absorb(producer, node);
    return kSuccess;
  });
}

}  // namespace weebill::graph
