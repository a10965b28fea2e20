#pragma once

#include "graph/passes/editor.h"
#include "graph/patterns/formula.h"

namespace weebill::graph::patterns {

/// One way in which a formula fits the nodes that end in root().
class Match {
 public:
  NodeRef root() const { return root_; }

  /// kNoValue, or NaN, for one that only another alternative has.
  ValueId operator[](Symbol symbol) const { return find(symbol.name).id; }
  double operator[](Scalar scalar) const { return find(scalar.name).number; }
  bool has(Symbol symbol) const { return (*this)[symbol] != kNoValue; }
  const Value& value(Symbol symbol) const { return root_.graph().values[(*this)[symbol]]; }
  NodeRef producer(Symbol symbol) const { return editor_.producer((*this)[symbol]); }

  /// Whether `number` is `wanted`, as nearly as a model of the root's type would write it.
  bool is_near(double number, double wanted) const;

  /// Turns the root into another op. The other nodes are then dead, unless something else reads them.
  template <class Attributes>
  [[nodiscard]] Status replace(const OpWith<Attributes>& with, const std::type_identity_t<Attributes>& attributes,
                               Operands inputs) const {
    return editor_.replace(root_, with, attributes, inputs);
  }

  /// The same for the node that gives an unshared part.
  template <class Attributes>
  [[nodiscard]] Status replace(Symbol part, const OpWith<Attributes>& with,
                               const std::type_identity_t<Attributes>& attributes, Operands inputs) const {
    WEEBILL_TRY(editor_.replace(producer(part), with, attributes, inputs));
    return producer(part).infer();
  }

 protected:
  /// They form a list on the matcher's stack.
  struct Binding {
    const char* name = nullptr;
    ValueId id = kNoValue;
    double number = NAN;
    const Binding* previous = nullptr;
  };

  Match(Editor& editor, NodeRef root) : editor_(editor), root_(root) {}
  /// Without a name, if there is none.
  Binding find(const char* name) const;

  Editor& editor_;
  NodeRef root_;
  const Binding* bindings_ = nullptr;
};

/// Nodes of floating-point numbers that one node can stand for.
struct Pattern {
  Formula formula;
  /// What the formula can't say. It must hold for every shape. Where it fails, other ways to fit the formula are tried.
  bool (*holds)(const Match& match) = nullptr;
  Status (*rewrite)(const Match& match);

  /// Rewrites `node` if the pattern ends in it. It takes a bounded time, and allocates only to rewrite.
  [[nodiscard]] Status apply(Editor& editor, NodeRef node) const;
};

/// For Pattern::rewrite: an activation of what kInput stands for.
template <xnn_unary_operator kOperation, const Symbol& kInput>
Status to_unary(const Match& match) {
  return match.replace(kUnary, {kOperation, {}}, {match[kInput]});
}

}  // namespace weebill::graph::patterns
