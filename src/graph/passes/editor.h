#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

/// Walks a graph for a pass, and keeps track of who writes and reads each value while the pass rewrites it.
class Editor {
 public:
  /// Calls visit(editor, node), which returns a status, for each node in order. It may change that node and earlier
  /// ones.
  template <class Visit>
  [[nodiscard]] static Status rewrite(Graph& graph, Visit visit) {
    Editor editor(graph);
    WEEBILL_TRY(editor.count_uses());
    for (size_t index = 0; index < graph.nodes.size(); ++index) {
      const NodeRef node = editor.arrive(index);
      WEEBILL_TRY(node.named(visit(editor, node)));
    }
    sweep(graph);
    return kSuccess;
  }

  /// Closes the gaps that removed nodes have left.
  static void sweep(Graph& graph);

  /// The node that writes an input of `node`, if there is one.
  NodeRef producer(NodeRef node, size_t input = 0);
  NodeRef producer(ValueId id);
  /// Whether one input of one node is all that needs it.
  bool is_private(ValueId id) const;
  /// The producer of an input that is private.
  NodeRef private_producer(NodeRef node, size_t input = 0);

  void set_input(NodeRef node, size_t input, ValueId id);
  /// A constant with room for its contents. References to values don't outlast it.
  [[nodiscard]] Status add_constant(const Type& type, const Shape& shape, ValueId& id);

  /// Turns `node` into another op, with other inputs and the same outputs.
  template <class Attributes>
  [[nodiscard]] Status replace(NodeRef node, const OpWith<Attributes>& op,
                               const std::type_identity_t<Attributes>& attributes, Operands inputs) {
    for (const ValueId id : inputs) {
      if (id != kNoValue) ++uses_[id].readers;
    }
    node.for_each_input([&](size_t input, ValueId) { set_input(node, input, kNoValue); });
    return graph_.replace_op(*node, op, attributes, inputs);
  }

  /// Moves the unary `node` up past the moves before it that nothing else needs, and leaves `node` where it ends.
  [[nodiscard]] Status hoist(NodeRef& node);
  /// For a move and a unary node, in either order, where `first` is the private producer: has each do the other's job.
  [[nodiscard]] static Status exchange(NodeRef first, NodeRef second);
  /// Whether it only rearranges its one input.
  static bool is_move(NodeRef node);

  void remove(NodeRef node);
  /// Removes `node`, and has its private producer write its output.
  void absorb(NodeRef producer, NodeRef node);
  /// For a node whose only output equals `same`, of a movable type. It is removed, or if its output is kept, made a
  /// copy.
  [[nodiscard]] Status bypass(NodeRef node, ValueId same);
  /// Has the later readers of `id` read `same`.
  void redirect(ValueId id, ValueId same);

 private:
  struct Use {
    Node* producer = nullptr;
    uint32_t readers = 0;
    ValueId replacement = kNoValue;
  };

  explicit Editor(Graph& graph) : graph_(graph) {}
  Status count_uses();
  NodeRef arrive(size_t index);

  Graph& graph_;
  Array<Use> uses_;
};

/// For a binary node of floating-point numbers: the number in an input that is a constant of one element, and can't add
/// axes to the other. Otherwise NaN.
float scalar_operand(NodeRef binary, size_t input);

}  // namespace weebill::graph
