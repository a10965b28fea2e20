// The language of patterns. A formula is a constant, written as the arithmetic that it stands for.
//
// A sum or a product matches its operands in any order and any grouping. The constants of one element among them count
// as a single number, wherever they stand, and that is 0 or 1 where there are none.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "graph/primitives/generic_elementwise.h"
#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/reduce.h"
#include "graph/primitives/unary.h"

namespace weebill::graph::patterns {

/// Stands for any tensor, and for the same one wherever it appears.
struct Symbol {
  const char* name;
};

/// Stands for any number: the constant of a sum or a product, or a bound of a clamp.
struct Scalar {
  const char* name;
};

using NodeTest = bool (*)(NodeRef node);

/// The root of a formula or of a part of one. Its operands follow it in memory.
struct Term {
  enum class Kind : uint8_t { kSymbol, kScalar, kNumber, kNode, kClamp, kSum, kProduct, kEither, kUnshared };
  /// Of a sum or a product.
  static constexpr size_t kMostOperands = 6;

  Kind kind = Kind::kNumber;
  /// It counts itself and all below it.
  uint8_t size = 1;
  /// Whether a sum subtracts it, or a product divides by it.
  bool is_inverted = false;
  float number = 0;
  const char* name = nullptr;
  NodeTest test = nullptr;

  /// Its first operand, and what comes after its last, which may be the next operand of its parent.
  constexpr const Term* first() const { return this + 1; }
  constexpr const Term* next() const { return this + size; }
  bool operator==(const Term&) const = default;
};

/// One that is too large doesn't compile.
class Formula {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Formula(Symbol symbol) : terms_{{.kind = Term::Kind::kSymbol, .name = symbol.name}} {}
  constexpr Formula(Scalar scalar) : terms_{{.kind = Term::Kind::kScalar, .name = scalar.name}} {}
  constexpr Formula(double number) : terms_{{.number = static_cast<float>(number)}} {}
  // NOLINTEND(google-explicit-constructor)

  constexpr Formula(Term root, std::initializer_list<Formula> operands) : terms_{root} {
    for (const Formula& operand : operands) append(operand.root(), false);
  }

  /// One sum or product of `a` and `b`, or of their operands where they are of that kind too.
  static constexpr Formula chain(Term::Kind kind, const Formula& a, const Formula& b, bool inverts_b) {
    Formula result({.kind = kind}, {});
    if (result.splice(a.root(), false) + result.splice(b.root(), inverts_b) > Term::kMostOperands) __builtin_trap();
    return result;
  }

  constexpr const Term& root() const { return terms_[0]; }

 private:
  constexpr void append(const Term& operand, bool inverts) {
    Term* const place = terms_ + root().size;
    std::copy(&operand, operand.next(), place);
    place->is_inverted = operand.is_inverted != inverts;
    terms_[0].size += operand.size;
  }

  /// Gives the number of operands that it has added.
  constexpr size_t splice(const Term& part, bool inverts) {
    size_t count = 0;
    for (const Term* term = part.kind == root().kind ? part.first() : &part; term != part.next(); term = term->next()) {
      append(*term, inverts);
      ++count;
    }
    return count;
  }

  Term terms_[64] = {};
};

constexpr Formula operator+(const Formula& a, const Formula& b) {
  return Formula::chain(Term::Kind::kSum, a, b, false);
}
constexpr Formula operator-(const Formula& a, const Formula& b) { return Formula::chain(Term::Kind::kSum, a, b, true); }
constexpr Formula operator*(const Formula& a, const Formula& b) {
  return Formula::chain(Term::Kind::kProduct, a, b, false);
}
constexpr Formula operator/(const Formula& a, const Formula& b) {
  return Formula::chain(Term::Kind::kProduct, a, b, true);
}

/// Either of them. `a` is tried first.
constexpr Formula operator|(const Formula& a, const Formula& b) { return {{.kind = Term::Kind::kEither}, {a, b}}; }

/// `formula`, whose result `symbol` then stands for.
constexpr Formula named(Symbol symbol, const Formula& formula) {
  return {{.kind = Term::Kind::kSymbol, .name = symbol.name}, {formula}};
}

/// `formula`, if nothing else needs its result. Other parts may have more readers, and then stay for those.
constexpr Formula unshared(const Formula& formula) { return {{.kind = Term::Kind::kUnshared}, {formula}}; }

/// A node that passes `test`, with these inputs in this order, and no others.
constexpr Formula node_that(NodeTest test, std::initializer_list<Formula> inputs) {
  return {{.kind = Term::Kind::kNode, .test = test}, inputs};
}

/// A node of that op, whatever its attributes.
template <const auto& kOp>
constexpr Formula op(const auto&... inputs) {
  return node_that([](NodeRef node) { return node.is(kOp); }, {inputs...});
}

template <xnn_unary_operator kOperation>
constexpr Formula unary(const Formula& a) {
  return node_that([](NodeRef node) { return is_unary(node, kOperation); }, {a});
}

constexpr Formula sigmoid(const Formula& a) { return unary<xnn_unary_sigmoid>(a); }
constexpr Formula tanh(const Formula& a) { return unary<xnn_unary_tanh>(a); }
constexpr Formula square(const Formula& a) { return a * a; }

template <Elementwise kOperation>
constexpr Formula generic(const auto&... inputs) {
  const auto has_operation = [](NodeRef node) {
    const Elementwise* operation = node.as(kGenericElementwise);
    return operation != nullptr && *operation == kOperation;
  };
  return node_that(has_operation, {inputs...});
}

constexpr Formula erf(const Formula& a) { return generic<Elementwise::kErf>(a); }

/// The bounds are numbers or scalars.
constexpr Formula clamp(const Formula& a, const Formula& min, const Formula& max) {
  return {{.kind = Term::Kind::kClamp}, {a, min, max}};
}

/// a / √b
constexpr Formula over_root(const Formula& a, const Formula& b) {
  return a / unary<xnn_unary_square_root>(b) | a * unary<xnn_unary_reciprocal_square_root>(b);
}

/// Along the last axis, which it keeps.
constexpr Formula row_mean(const Formula& a) {
  const auto is_row_mean = [](NodeRef node) {
    const ReduceAttributes* reduce = node.as(kReduce);
    return reduce != nullptr && reduce->operation == Reduction::kMean && reduce->keeps_axes != 0 &&
           reduce->axes.count == 1 && node.input().shape.is_last_axis(reduce->axes.axes[0]);
  };
  return node_that(is_row_mean, {a});
}

constexpr Formula matmul(const Formula& a, const Formula& b) {
  const auto is_plain = [](NodeRef node) {
    const MatrixMultiplyAttributes* attributes = node.as(kMatrixMultiply);
    return attributes != nullptr && !attributes->transposes_b;
  };
  return node_that(is_plain, {a, b});
}

}  // namespace weebill::graph::patterns
