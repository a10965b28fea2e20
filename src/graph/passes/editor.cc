#include "graph/passes/editor.h"

#include <algorithm>

#include "common/half.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/transpose.h"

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

NodeRef Editor::producer(NodeRef node, size_t input) { return producer(node.inputs()[input]); }

NodeRef Editor::producer(ValueId id) {
  Node* const found = uses_[id].producer;
  return found == nullptr || found->op == nullptr ? NodeRef() : NodeRef(graph_, *found);
}

bool Editor::is_private(ValueId id) const { return uses_[id].readers == 1 && !graph_.values[id].is_kept(); }

NodeRef Editor::private_producer(NodeRef node, size_t input) {
  return is_private(node.inputs()[input]) ? producer(node, input) : NodeRef();
}

void Editor::set_input(NodeRef node, size_t input, ValueId id) {
  if (id != kNoValue) ++uses_[id].readers;
  const ValueId old = std::exchange(node.inputs()[input], id);
  if (old == kNoValue || --uses_[old].readers != 0) return;
  // Weights may be rewritten several times over, and only the last version need stay in memory.
  if (Value& value = graph_.values[old]; !value.is_output) value.storage = {};
}

Status Editor::add_constant(const Type& type, const Shape& shape, ValueId& id) {
  WEEBILL_TRY(uses_.push({}));
  return graph_.add_constant(type, shape, id);
}

bool Editor::is_move(NodeRef node) {
  return (node.has(kOnlyReshapes) || node.is(kTranspose)) && node->input_count == 1;
}

Status Editor::exchange(NodeRef first, NodeRef second) {
  std::swap(first->op, second->op);
  std::swap(first->number, second->number);
  std::swap(first->first_word, second->first_word);
  std::swap(first->word_count, second->word_count);
  first.output().type = is_move(first) ? first.input().type : second.output().type;
  return first.infer();
}

Status Editor::hoist(NodeRef& node) {
  // The bound keeps a pass linear.
  constexpr size_t kMostMoves = 4;
  for (size_t moves = 0; moves < kMostMoves && is_move(private_producer(node)); ++moves) {
    const NodeRef move = producer(node);
    WEEBILL_TRY(exchange(move, std::exchange(node, move)));
  }
  return kSuccess;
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
  node->clamp = {};
  return replace(node, kCopy, {}, {same});
}

void Editor::redirect(ValueId id, ValueId same) {
  uses_[id].replacement = same;
  uses_[same].readers += uses_[id].readers;
}

float scalar_operand(NodeRef binary, size_t input) {
  const Value& value = binary.input(input);
  if (!value.is_constant() || !value.type.is_float() || value.shape.elements() != 1 ||
      value.shape.least_rank() > binary.input(1 - input).shape.least_rank())
    return NAN;
  return value.type.element == Element::kHalf ? to_float(*at<Half>(value.data)) : *at<float>(value.data);
}

}  // namespace weebill::graph
