#include "graph/patterns/pattern.h"

#include <cstring>

#include "graph/primitives/binary.h"

namespace weebill::graph::patterns {
namespace {

using enum Term::Kind;

/// What is left to match once a term has. Its failure makes the term try its next way.
class Rest {
 public:
  template <class Function>
  Rest(const Function& function)  // NOLINT(google-explicit-constructor)
      : function_(&function), call_([](const void* erased) { return (*static_cast<const Function*>(erased))(); }) {}
  bool operator()() const { return call_(function_); }

 private:
  const void* function_;
  bool (*call_)(const void*);
};

/// A sum or a product, part way through its match.
struct Chain {
  struct Part {
    ValueId id;
    bool is_inverted;
  };

  /// All of `term` is yet to be found in `id`.
  Chain(const Term& term, ValueId id) : is_sum(term.kind == kSum), constant(is_sum ? 0 : 1) {
    parts[0].id = id;
    for (const Term* operand = term.first(); operand != term.next(); operand = operand->next()) {
      if (operand->kind == kNumber) {
        take(operand->number, !operand->is_inverted);
      } else {
        (operand->kind == kScalar ? scalar : terms[term_count++]) = operand;
      }
    }
  }

  double inverse_if(bool inverts, double number) const { return !inverts ? number : is_sum ? -number : 1 / number; }

  void take(double number, bool is_inverted) {
    constant = is_sum ? constant + inverse_if(is_inverted, number) : constant * inverse_if(is_inverted, number);
  }

  /// Adds the operands of the node that makes a part. False if that is not of this chain's kind.
  bool open(NodeRef node, bool is_inverted) {
    constexpr size_t kMostNodes = 8;
    if (!node || !node.output().type.is_float() || ++nodes > kMostNodes) return false;
    if (!is_sum && is_unary(node, xnn_unary_square)) {
      for (size_t twice = 0; twice < 2; ++twice) parts[part_count++] = {node.inputs()[0], is_inverted};
      return true;
    }
    const xnn_binary_operator* operation = node.as(kBinary);
    if (operation == nullptr) return false;
    const bool inverts_second = *operation == (is_sum ? xnn_binary_subtract : xnn_binary_divide);
    if (!inverts_second && *operation != (is_sum ? xnn_binary_add : xnn_binary_multiply)) return false;
    for (const size_t input : {0, 1}) {
      const bool inverts = is_inverted != (inverts_second && input == 1);
      // Infinity, NaN and a factor of 0 would give another result in another place.
      if (const float number = scalar_operand(node, input); is_sum ? std::isfinite(number) : std::isnormal(number)) {
        take(number, inverts);
      } else {
        parts[part_count++] = {node.inputs()[input], inverts};
      }
    }
    return true;
  }

  /// Whether an earlier term is the same, and has been tried in its place.
  bool repeats(size_t index) const {
    const auto is_same = [&](const Term* other) {
      return std::equal(other, other->next(), terms[index], terms[index]->next());
    };
    return std::any_of(terms, terms + index, is_same);
  }

  bool is_sum;
  /// The graph's constants so far, with the formula's numbers taken out.
  double constant;
  const Term* scalar = nullptr;
  /// The operands that have no match yet: the graph's, and the formula's.
  Part parts[Term::kMostOperands + 1] = {};
  size_t part_count = 1;
  const Term* terms[Term::kMostOperands] = {};
  size_t term_count = 0;
  size_t nodes = 0;
};

/// A depth-first search through the ways in which a formula may fit.
class Matcher : public Match {
 public:
  Matcher(Editor& editor, NodeRef root) : Match(editor, root) {}

  bool match(const Term& term, ValueId id, Rest rest) {
    if (!step()) return false;
    switch (term.kind) {
      case kSymbol:
        return bind({term.name, id, 0}, [&] { return term.size == 1 ? rest() : match(*term.first(), id, rest); });
      case kNode: {
        const NodeRef node = made_by(id);
        return node && term.test(node) && match_inputs(term.first(), term.next(), node, 0, rest);
      }
      case kClamp:
        return match_clamp(*term.first(), made_by(id), rest);
      case kSum:
      case kProduct:
        return match_chain(Chain(term, id), rest);
      case kEither:
        return match(*term.first(), id, rest) || match(*term.first()->next(), id, rest);
      case kUnshared:
        return editor_.is_private(id) && match(*term.first(), id, rest);
      case kScalar:
      case kNumber:
        break;
    }
    return false;
  }

 private:
  /// The bound keeps the pass linear.
  bool step() {
    constexpr size_t kMostSteps = 1024;
    return ++steps_ <= kMostSteps;
  }

  NodeRef made_by(ValueId id) const {
    const NodeRef node = editor_.producer(id);
    return node && node->clamp.is_open() ? node : NodeRef();
  }

  bool bind(Binding binding, Rest rest) {
    if (const Binding known = find(binding.name); known.name != nullptr)
      return known.id == binding.id && known.number == binding.number && rest();
    binding.previous = std::exchange(bindings_, &binding);
    const bool fits = rest();
    bindings_ = binding.previous;
    return fits;
  }

  bool match_number(const Term& term, double number, Rest rest) {
    return term.kind == kScalar ? bind({term.name, kNoValue, number}, rest) : term.number == number && rest();
  }

  bool match_inputs(const Term* term, const Term* end, NodeRef node, size_t input, Rest rest) {
    if (term == end) return std::ranges::count(node.inputs(), kNoValue) + input == node->input_count && rest();
    return node.has_input(input) &&
           match(*term, node.inputs()[input], [&] { return match_inputs(term->next(), end, node, input + 1, rest); });
  }

  bool match_clamp(const Term& operand, NodeRef node, Rest rest) {
    if (!is_unary(node, xnn_unary_clamp)) return false;
    const auto bounds = node.as(kUnary)->params.clamp;
    return match_number(*operand.next(), bounds.min, [&] {
      return match_number(*operand.next()->next(), bounds.max, [&] { return match(operand, node.inputs()[0], rest); });
    });
  }

  bool match_chain(Chain chain, Rest rest) {
    if (chain.part_count > chain.term_count || !step()) return false;
    if (chain.part_count == 0) return chain.term_count == 0 && match_constant(chain, rest);
    // A part may be made of several operands, or be one that happens to be a sum or a product itself.
    const Chain::Part part = chain.parts[--chain.part_count];
    if (Chain opened = chain; opened.open(made_by(part.id), part.is_inverted) && match_chain(opened, rest)) return true;
    for (size_t index = 0; index < chain.term_count; ++index) {
      if (chain.terms[index]->is_inverted != part.is_inverted || chain.repeats(index)) continue;
      Chain others = chain;
      others.terms[index] = others.terms[--others.term_count];
      if (match(*chain.terms[index], part.id, [&] { return match_chain(others, rest); })) return true;
    }
    return false;
  }

  bool match_constant(const Chain& chain, Rest rest) {
    if (chain.scalar != nullptr)
      return match_number(*chain.scalar, chain.inverse_if(chain.scalar->is_inverted, chain.constant), rest);
    // A sum may cancel, as 1 + erf does, and then the least error in its constant is all that is left.
    return (chain.is_sum ? chain.constant == 0 : is_near(chain.constant, 1)) && rest();
  }

  size_t steps_ = 0;
};

}  // namespace

Match::Binding Match::find(const char* name) const {
  for (const Binding* binding = bindings_; binding != nullptr; binding = binding->previous) {
    if (std::strcmp(binding->name, name) == 0) return *binding;
  }
  return {};
}

bool Match::is_near(double number, double wanted) const {
  return std::abs(number - wanted) <= std::abs(wanted) * (root_.output().type.element == Element::kHalf ? 1e-3 : 1e-6);
}

Status Pattern::apply(Editor& editor, NodeRef node) const {
  if (node->output_count != 1 || !node.output().type.is_float()) return kSuccess;
  Matcher matcher(editor, node);
  Status status = kSuccess;
  matcher.match(formula.root(), node.outputs()[0], [&] {
    if (holds != nullptr && !holds(matcher)) return false;
    status = rewrite(matcher);
    return true;
  });
  return status;
}

}  // namespace weebill::graph::patterns
