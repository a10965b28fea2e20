#include "builder/einsum.h"

#include <algorithm>
#include <cctype>

namespace weebill::builder {
namespace {

/// A tensor with a letter for each axis. The axes of an ellipsis are digits, which count from its end.
struct Term {
  Tensor tensor;
  std::string letters;

  bool has(char letter) const { return letters.find(letter) != std::string::npos; }
  int64_t axis(char letter) const { return static_cast<int64_t>(letters.find(letter)); }

  /// Its letters of which `is_wanted` holds.
  template <class Predicate>
  std::string those(Predicate is_wanted) const {
    std::string found;
    std::ranges::copy_if(letters, std::back_inserter(found), is_wanted);
    return found;
  }

  Tensor in_order(const std::string& wanted) const {
    Integers order;
    for (const char letter : wanted) order.push_back(axis(letter));
    return wanted == letters ? tensor : transpose(tensor, order);
  }

  void sum_over(int64_t summed) {
    tensor = reduce(Reduction::kSum, tensor, {summed}, false);
    letters.erase(summed, 1);
  }

  /// Broadcasts those axes against the other term's.
  Tensor stretched(const std::string& shared, const Term& other) const {
    Tensors sizes(letters.size(), tensor.builder().list({1}));
    bool may_differ = false;
    for (const char letter : shared) {
      const size_t theirs = other.tensor.shape().size(other.axis(letter));
      if (theirs == 1 || (theirs != kUnknown && theirs == tensor.shape().size(axis(letter)))) continue;
      sizes[axis(letter)] = size_of(other.tensor, other.axis(letter));
      may_differ = true;
    }
    return may_differ ? expand(tensor, concatenate(sizes)) : tensor;
  }

  /// Takes the diagonal of repeated letters, and sums over those that are not `needed`.
  void simplify(const std::string& needed) {
    for (auto last = static_cast<int64_t>(letters.size()) - 1; last >= 0; --last) {
      const int64_t first = axis(letters[last]);
      if (first != last) {
        tensor = ensure_size(tensor, last, size_of(tensor, first));
        const Tensor indices = count_to(size_of(tensor, first));
        const auto along = [&](int64_t axis) {
          Integers sizes(letters.size() - axis, 1);
          sizes[0] = -1;
          return reshape(indices, sizes);
        };
        tensor = where(equal(along(first), along(last)), tensor, 0);
      }
      if (first != last || needed.find(letters[last]) == std::string::npos) sum_over(last);
    }
  }
};

std::string with_digits(std::string letters, size_t rank) {
  const size_t dots = letters.find("...");
  const size_t count = subtract_or_zero(rank + 3, letters.size());
  if (dots != std::string::npos)
    letters.replace(dots, 3, std::string("76543210").substr(kMaxRank - std::min(count, kMaxRank)));
  return letters;
}

/// One matrix product, which sums over the shared letters that are not `needed`.
Term contract(Term a, Term b, const std::string& needed) {
  a.simplify(needed + b.letters);
  b.simplify(needed + a.letters);
  const auto is_needed = [&](char letter) { return needed.find(letter) != std::string::npos; };
  const std::string batch = a.those([&](char letter) { return b.has(letter) && is_needed(letter); });
  const std::string depth = a.those([&](char letter) { return !is_needed(letter); });
  const std::string rows = a.those([&](char letter) { return !b.has(letter); });
  const std::string columns = b.those([&](char letter) { return !a.has(letter); });
  const Tensor stretched = a.stretched(depth, b);
  b.tensor = b.stretched(depth, a);
  a.tensor = stretched;
  const auto as_matrices = [&](const Term& term, const std::string& first, const std::string& second) {
    Integers cuts;
    for (size_t axis = 1; axis <= batch.size(); ++axis) cuts.push_back(static_cast<int64_t>(axis));
    cuts.push_back(static_cast<int64_t>(batch.size() + first.size()));
    if (cuts.size() >= kMaxRank) unsupported("it needs more dimensions than the limit of ", kMaxRank);
    return flatten(term.in_order(batch + first + second), cuts);
  };
  const Tensor product = matrix_multiply(as_matrices(a, rows, depth), as_matrices(b, depth, columns));
  Tensors sizes = {product.builder().list({})};
  for (size_t axis = 0; axis < batch.size(); ++axis) sizes.push_back(size_of(product, static_cast<int64_t>(axis)));
  for (const char letter : rows) sizes.push_back(size_of(a.tensor, a.axis(letter)));
  for (const char letter : columns) sizes.push_back(size_of(b.tensor, b.axis(letter)));
  return {reshape(product, concatenate(sizes)), batch + rows + columns};
}

/// Makes one axis of each ellipsis, once they are broadcast, for operands of which some have no rank yet. Gives the
/// sizes that it stands for.
Tensor merge_ellipses(std::vector<Term>& terms) {
  Builder& builder = terms[0].tensor.builder();
  const auto parts_of = [&](const Term& term) {
    const auto before = static_cast<int64_t>(term.letters.find("..."));
    const int64_t after = std::ssize(term.letters) - 3 - before;
    const Tensor sizes = shape_of(term.tensor);
    const int64_t end = after == 0 ? INT64_MAX : -after;
    return Tensors{reshape(slice(sizes, 0, 0, before), builder.list({before})), slice(sizes, 0, before, end),
                   reshape(slice(sizes, 0, end), builder.list({after}))};
  };
  Tensor whole = builder.list(Integers(kMaxRank, 1));
  Tensor count = builder.list({0});
  for (const Term& term : terms) {
    if (!term.has('.')) continue;
    const Tensor own = parts_of(term)[1];
    whole = where(equal(whole, 1), at_full_rank(own), whole);
    count = maximum(count, shape_of(own));
  }
  const auto last_of = [&](Tensor sizes) { return slice(sizes, kMaxRank - count, builder.list({INT64_MAX})); };
  for (Term& term : terms) {
    if (!term.has('.')) continue;
    const Tensors parts = parts_of(term);
    const auto with = [&](Tensor middle) { return concatenate({parts[0], middle, parts[2]}); };
    const Tensor broadcast = expand(reshape(term.tensor, with(last_of(at_full_rank(parts[1])))), with(last_of(whole)));
    term.tensor = reshape(broadcast, with(product_of(whole)));
  }
  return last_of(whole);
}

}  // namespace

Tensor einsum(std::string_view given_equation, const Tensors& inputs) {
  constexpr size_t kLongest = 256;
  std::string equation(given_equation);
  std::erase(equation, ' ');
  if (equation.size() > kLongest ||
      std::ranges::any_of(equation, [](unsigned char letter) { return std::isdigit(letter) != 0; }))
    refuse("its equation is malformed");
  const size_t arrow = equation.find("->");
  const std::string left = equation.substr(0, arrow) + ",";
  std::vector<Term> terms;
  bool lacks_ranks = false;
  for (size_t begin = 0, end = 0; begin < left.size(); begin = end + 1) {
    end = left.find(',', begin);
    Term& term = terms.emplace_back(
        Term{terms.size() < inputs.size() ? inputs[terms.size()] : Tensor(), left.substr(begin, end - begin)});
    if (term.has('.') && (std::ranges::count(term.letters, '.') != 3 || term.letters.find("...") == std::string::npos))
      refuse("its equation is malformed");
    if (term.tensor.shape().has_rank()) continue;
    if (!term.has('.')) term.tensor = ensure_rank(term.tensor, term.letters.size());
    lacks_ranks |= term.has('.');
  }
  if (terms.size() != inputs.size()) refuse("its equation has ", terms.size(), " terms for ", inputs.size(), " inputs");
  const Tensor ellipsis = lacks_ranks ? merge_ellipses(terms) : Tensor();
  Term all;
  for (Term& term : terms) {
    term.letters = with_digits(term.letters, term.tensor.rank());
    if (term.letters.size() != term.tensor.rank())
      refuse("its equation doesn't suit an input of the shape ", term.tensor.shape().text().c_str());
    all.letters += term.letters;
  }
  std::string broadcast = Term{{}, "76543210"}.those([&](char digit) { return all.has(digit); });
  std::string result =
      all.those([&](char letter) { return letter > '9' && std::ranges::count(all.letters, letter) == 1; });
  std::ranges::sort(result);
  result = arrow == std::string::npos ? "..." + result : equation.substr(arrow + 2);
  if (const size_t dots = result.find("..."); dots != std::string::npos) result.replace(dots, 3, broadcast);

  Term product = terms[0];
  for (size_t next = 1; next < terms.size(); ++next) {
    std::string needed = result;
    for (size_t later = next + 1; later < terms.size(); ++later) needed += terms[later].letters;
    product = contract(product, terms[next], needed);
  }
  product.simplify(result);
  if (!std::ranges::is_permutation(product.letters, result))
    refuse("the output of its equation has letters that the inputs lack");
  const Tensor y = product.in_order(result);
  if (!ellipsis || !product.has('0')) return y;
  const auto place = static_cast<int64_t>(result.find('0'));
  return reshape(y, concatenate({slice(shape_of(y), 0, 0, place), ellipsis, slice(shape_of(y), 0, place + 1)}));
}

}  // namespace weebill::builder
