#include <algorithm>

#include "graph/passes/passes.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/transpose.h"
#include "graph/schedule.h"

namespace weebill::graph {
namespace {

using Order = TransposeAttributes;

Order channels_first(size_t rank) {
  Order order{rank, {0, rank - 1}};
  for (size_t axis = 2; axis < rank; ++axis) order.order[axis] = axis - 1;
  return order;
}

Order inverse(const Order& order) {
  Order result{order.rank, {}};
  for (size_t axis = 0; axis < order.rank; ++axis) result.order[order.order[axis]] = axis;
  return result;
}

/// The transposes stay where they are, and those that nothing reads in the end are dead.
class Mover {
 public:
  explicit Mover(Graph& graph) : graph_(graph) {}

  Status run() {
    WEEBILL_TRY(channels_last_.assign(graph_.values.size(), kNoValue));
    WEEBILL_TRY(is_needed_.resize(graph_.values.size()));
    for (size_t index = 0, count = graph_.nodes.size(); index < count; ++index) {
      number_ = graph_[index]->number;
      WEEBILL_TRY(visit(index));
    }
    return sort_nodes(graph_);
  }

 private:
  Status visit(size_t index) {
    const NodeRef node = graph_[index];
    if (const Order* given = node.as(kTranspose)) {
      if (given->rank >= 3 && std::equal(given->order, given->order + given->rank, channels_first(given->rank).order))
        channels_last_[node.outputs()[0]] = node.inputs()[0];
      return kSuccess;
    }
    const size_t rank = node->op->permute == nullptr || !has_movable_operands(node) ? 0 : rank_to_permute(node);
    Order order = channels_first(rank);
    if (rank == 0 || would_add_transposes(node) || !node->op->permute(node, order)) {
      node.for_each_input([&](size_t, ValueId id) { is_needed_[id] = true; });
      return kSuccess;
    }
    for (size_t input = 0; input < graph_[index]->input_count; ++input) {
      if (!holds_data(graph_[index], input)) continue;
      ValueId id = graph_[index].inputs()[input];
      WEEBILL_TRY(to_channels_last(rank, id));
      graph_[index].inputs()[input] = id;
    }
    if (std::is_sorted(order.order, order.order + order.rank)) return kSuccess;
    for (size_t output = 0; output < graph_[index]->output_count; ++output) {
      const ValueId old = graph_[index].outputs()[output];
      ValueId id = kNoValue;
      WEEBILL_TRY(graph_.add_value({graph_.values[old].type, Shape::unknown(order.rank)}, id));
      graph_[index].outputs()[output] = id;
      WEEBILL_TRY(add(kTranspose, order, id, old));
      if (order.rank == rank) channels_last_[old] = id;
    }
    return kSuccess;
  }

  /// A type with a scale for each channel names an axis.
  static bool has_movable_operands(NodeRef node) {
    const auto is_movable = [&](ValueId id) { return id == kNoValue || node.graph().values[id].type.is_movable(); };
    return std::ranges::all_of(node.operands(), is_movable);
  }

  static bool holds_data(NodeRef node, size_t input) {
    return node.has_input(input) && !node->op->reads_for_shape(input);
  }

  /// The rank of an input that is waiting to be transposed, or 0 if there is none or another input can't follow suit.
  size_t rank_to_permute(NodeRef node) const {
    size_t rank = 0;
    size_t highest = 0;
    for (size_t input = 0; input < node->input_count; ++input) {
      if (!holds_data(node, input)) continue;
      const Shape* shape = node.input(input).shape.ranked();
      if (shape == nullptr) return 0;
      highest = std::max(highest, shape->rank);
      if (channels_last_[node.inputs()[input]] != kNoValue) rank = shape->rank;
    }
    return highest == rank ? rank : 0;
  }

  /// Whether moving would spare no input its transpose, and give another input one. A transformer's residuals are so.
  bool would_add_transposes(NodeRef node) const {
    bool adds = false;
    for (size_t input = 0; input < node->input_count; ++input) {
      if (!holds_data(node, input)) continue;
      const ValueId id = node.inputs()[input];
      if (channels_last_[id] != kNoValue && !is_needed_[id]) return false;
      adds |= channels_last_[id] == kNoValue && !node.input(input).is_constant();
    }
    return adds;
  }

  Status to_channels_last(size_t rank, ValueId& id) {
    const Shape shape = graph_.values[id].shape.settled();
    if (shape.rank == rank && channels_last_[id] != kNoValue) {
      id = channels_last_[id];
      return kSuccess;
    }
    if (shape.rank < rank && shape.elements() == 1) return kSuccess;
    AxisList new_axes{rank - shape.rank, {0, 1, 2, 3, 4, 5, 6, 7}};
    if (new_axes.count != 0) WEEBILL_TRY(follow(kExpandDims, new_axes, id));
    return follow(kTranspose, inverse(channels_first(rank)), id);
  }

  /// Replaces `id` with the output of a new node that reads it.
  template <class Attributes>
  Status follow(const OpWith<Attributes>& op, const Attributes& attributes, ValueId& id) {
    const ValueId input = id;
    WEEBILL_TRY(graph_.add_value({graph_.values[input].type, PartialShape::unranked()}, id));
    return add(op, attributes, input, id);
  }

  template <class Attributes>
  Status add(const OpWith<Attributes>& op, const Attributes& attributes, ValueId input, ValueId output) {
    WEEBILL_TRY(graph_.add_node(op, attributes, {input}, {output}));
    graph_.nodes.back().number = number_;
    return kSuccess;
  }

  Graph& graph_;
  /// For each value that is a transpose to channels-first, the value that it is made from.
  Array<ValueId> channels_last_;
  /// Whether a node so far reads the value as it is.
  Array<bool> is_needed_;
  uint32_t number_ = 0;
};

}  // namespace

Status move_permutes(Graph& graph) { return Mover(graph).run(); }

}  // namespace weebill::graph
