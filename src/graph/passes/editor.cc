#include "graph/passes/editor.h"

#include <algorithm>

#include "graph/ops/view.h"

namespace weebill::graph {

Status Editor::count_uses() {
  WEEBILL_TRY(uses_.resize(graph_.values.size()));
  for (size_t index = 0; index < graph_.nodes.size(); ++index) {
    graph_[index].for_each_input([&](size_t, ValueId id) { ++uses_[id].readers; });
  }
  return kSuccess;
}

NodeRef Editor::arrive(size_t index) {
  const NodeRef node = graph_[index];
  node.for_each_input([&](size_t input, ValueId id) {
    if (uses_[id].replacement != kNoValue) node.inputs()[input] = uses_[id].replacement;
  });
  for (const ValueId id : node.outputs()) uses_[id].producer = &*node;
  return node;
}

void Editor::sweep(Graph& graph) {
  const auto is_removed = [](const Node& node) { return node.op == nullptr; };
  graph.nodes.truncate(std::ranges::remove_if(graph.nodes, is_removed).begin() - graph.nodes.begin());
}

NodeRef Editor::producer(NodeRef node, size_t input) {
  Node* const found = uses_[node.inputs()[input]].producer;
  return found == nullptr || found->op == nullptr ? NodeRef() : NodeRef(graph_, *found);
}

NodeRef Editor::private_producer(NodeRef node, size_t input) {
  return uses_[node.inputs()[input]].readers == 1 && !node.input(input).is_kept() ? producer(node, input) : NodeRef();
}

void Editor::set_input(NodeRef node, size_t input, ValueId id) {
  if (id != kNoValue) ++uses_[id].readers;
  const ValueId old = std::exchange(node.inputs()[input], id);
  if (old == kNoValue || --uses_[old].readers != 0) return;
  // Weights may be rewritten several times over, and only the last version need stay in memory.
  if (Value& value = graph_.values[old]; !value.is_output) value.storage = {};
}

Status Editor::add_constant(const Type& type, const Shape& shape, ValueId& id) {
  Value value{type, shape, Source::kConstant};
  WEEBILL_TRY(value.allocate());
  WEEBILL_TRY(uses_.push({}));
  return graph_.add_value(value, id);
}

void Editor::remove(NodeRef node) {
  node.for_each_input([&](size_t input, ValueId) { set_input(node, input, kNoValue); });
  node->op = nullptr;
}

void Editor::absorb(NodeRef producer, NodeRef node) {
  producer.outputs()[0] = node.outputs()[0];
  uses_[node.outputs()[0]].producer = &*producer;
  remove(node);
}

Status Editor::bypass(NodeRef node, ValueId same) {
  if (!node.output().is_kept()) {
    redirect(node.outputs()[0], same);
    remove(node);
    return kSuccess;
  }
  set_input(node, 0, same);
  for (size_t input = 1; input < node->input_count; ++input) set_input(node, input, kNoValue);
  node->clamp = {};
  return graph_.replace_op(*node, kCopy, {});
}

void Editor::redirect(ValueId id, ValueId same) {
  uses_[id].replacement = same;
  uses_[same].readers += uses_[id].readers;
}

}  // namespace weebill::graph
