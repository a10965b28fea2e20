#include "graph/graph.h"

#include <cstdio>
#include <cstring>

#include "operators/validation.h"

namespace weebill::graph {
namespace {

Status require_countable(size_t count, const char* items) {
  return count < UINT32_MAX ? kSuccess : fail(xnn_status_out_of_memory, "the graph has too many %s", items);
}

Status require_defined(const Graph& graph, const char* role, size_t index, ValueId id) {
  if (id < graph.values.size() && graph.values[id].type.element != Element::kNone) return kSuccess;
  return invalid("%s %zu is value %u, which is not defined", role, index, id);
}

Status require_arity(const Node& node) {
  const Op& op = *node.op;
  size_t fewest = 0;
  size_t most = 0;
  for (; most < Op::kMostInputs && op.inputs[most] != 0; ++most) fewest = op.can_lack(most) ? fewest : most + 1;
  const bool fits = node.input_count >= fewest && (node.input_count <= most || op.has(kIsVariadic)) &&
                    node.output_count != 0 && (node.output_count == op.outputs || op.outputs == Op::kAnyOutputs);
  return fits ? kSuccess : invalid("it has %u inputs and %u outputs", node.input_count, node.output_count);
}

}  // namespace

Status Graph::copy_from(const Graph& other) {
  Graph copy;
  WEEBILL_TRY(copy.values.append(other.values));
  WEEBILL_TRY(copy.nodes.append(other.nodes));
  WEEBILL_TRY(copy.nested.append(other.nested));
  WEEBILL_TRY(copy.operands_.append(other.operands_));
  WEEBILL_TRY(copy.attribute_words_.append(other.attribute_words_));
  WEEBILL_TRY(copy.origins.append(other.origins));
  copy.memory_limit = other.memory_limit;
  *this = std::move(copy);
  return kSuccess;
}

Status Graph::add_value(const Value& value, ValueId& id) {
  WEEBILL_TRY(require_countable(values.size(), "values"));
  WEEBILL_TRY(values.push(value));
  id = values.size() - 1;
  return kSuccess;
}

Status Graph::add_constant(const Type& type, const Shape& shape, ValueId& id) {
  Value value{type, shape, Source::kConstant};
  WEEBILL_TRY(value.allocate());
  return add_value(value, id);
}

Status Graph::store_attributes(Node& node, std::span<const std::byte> attributes) {
  const size_t first = attribute_words_.size();
  const size_t count = divide_up(attributes.size(), sizeof(uint64_t));
  WEEBILL_TRY(require_countable(first + count, "attributes"));
  WEEBILL_TRY(attribute_words_.resize(first + count));
  if (count != 0) std::memcpy(&attribute_words_[first], attributes.data(), attributes.size());
  node.first_word = first;
  node.word_count = count;
  return kSuccess;
}

Status Graph::add_node(const Op& op, std::span<const std::byte> attributes, Operands inputs, Operands outputs,
                       Clamp clamp) {
  Node node{};
  node.op = &op;
  node.number = origins.empty() ? nodes.size() : origins.size() - 1;
  node.first_operand = operands_.size();
  node.input_count = inputs.size();
  node.output_count = outputs.size();
  node.clamp = clamp;
  // A failure may leave operands and attributes that no node refers to.
  const auto add = [&] {
    WEEBILL_TRY(require_countable(operands_.size() + inputs.size() + outputs.size(), "operands"));
    WEEBILL_TRY(operands_.append(inputs));
    WEEBILL_TRY(operands_.append(outputs));
    WEEBILL_TRY(store_attributes(node, attributes));
    WEEBILL_TRY(NodeRef(*this, node).check());
    return nodes.push(node);
  };
  return NodeRef(*this, node).named(add());
}

Status Graph::add_node_like(NodeRef model, Operands inputs, Operands outputs) {
  WEEBILL_TRY(add_node(*model->op, std::as_bytes(model.attribute_words()), inputs, outputs, model->clamp));
  nodes.back().number = model->number;
  return kSuccess;
}

Status Graph::replace_op(Node& node, const Op& op, std::span<const std::byte> attributes, Operands inputs) {
  const size_t first = operands_.size();
  WEEBILL_TRY(require_countable(first + inputs.size() + node.output_count, "operands"));
  WEEBILL_TRY(operands_.resize(first + inputs.size() + node.output_count));
  WEEBILL_TRY(store_attributes(node, attributes));
  std::ranges::copy(NodeRef(*this, node).outputs(), std::ranges::copy(inputs, &operands_[first]).out);
  node.first_operand = first;
  node.input_count = inputs.size();
  node.op = &op;
  return kSuccess;
}

Status Graph::require_within_limit(CheckedSize bytes) const {
  if (bytes.fits() && bytes.value() <= memory_limit) return kSuccess;
  return fail(xnn_status_out_of_memory, "the model asks for more than the memory limit of %zu bytes", memory_limit);
}

Status NodeRef::check() const {
  WEEBILL_TRY(require_arity(*node_));
  for (size_t index = 0; const ValueId id : inputs()) {
    if (id != kNoValue || !node_->op->can_lack(index)) WEEBILL_TRY(require_defined(*graph_, "input", index, id));
    ++index;
  }
  for (size_t index = 0; const ValueId id : outputs()) WEEBILL_TRY(require_defined(*graph_, "output", index++, id));
  WEEBILL_TRY(require_output_range(node_->clamp.min, node_->clamp.max));
  return node_->op->check(*this);
}

Status NodeRef::infer() const {
  const Op& op = *node_->op;
  if (op.input_rank != 0) {
    const Shape shape = input().shape.assuming_rank(op.input_rank);
    input().shape = shape;
    if (shape.rank != op.input_rank) {
      return invalid("the input is %s, and must have %d dimensions", shape.text().c_str(), op.input_rank);
    }
  }
  bool has_ranks = true;
  for_each_input([&](size_t index, ValueId) { has_ranks &= input(index).shape.has_rank(); });
  if (op.infer.without_ranks != nullptr) {
    WEEBILL_TRY(op.infer.without_ranks(*this));
  } else if (has_ranks) {
    WEEBILL_TRY(op.infer.with_ranks(RankedNode(*this)));
  } else {
    for (const ValueId id : outputs()) graph_->values[id].shape = PartialShape::unranked();
  }
  for (const ValueId id : outputs()) {
    const Value& value = graph_->values[id];
    if (!value.shape.is_known()) continue;
    if (!value.shape.settled().is_addressable() || !value.bytes().fits()) {
      return invalid("the size of the output, %s, overflows", value.shape.text().c_str());
    }
    WEEBILL_TRY(graph_->require_within_limit(value.bytes()));
  }
  return kSuccess;
}

Status NodeRef::named(Status status) const {
  if (status == kSuccess) [[likely]]
    return status;
  char name[200];
  if (graph_->origins.empty()) {
    std::snprintf(name, sizeof(name), "node %u (%s)", node_->number, node_->op->name);
  } else {
    const Origin& origin = graph_->origins[node_->number];
    std::snprintf(name, sizeof(name), "node \"%.140s\" (%.40s)", origin.name, origin.type);
  }
  add_error_context(name);
  return status;
}

}  // namespace weebill::graph
