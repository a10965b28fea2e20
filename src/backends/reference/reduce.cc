#include "graph/primitives/reduce.h"

#include <array>

#include "backends/reference/places.h"

namespace weebill::backends::reference {

namespace {

/// For each element of the input, the output that it is a term of.
Indices outputs_of_terms(const Call& node) {
  const auto& a = node.attributes<ReduceAttributes>();
  Shape kept = node.input().shape;
  for (const size_t axis : listed_axes(node, a.axes, 1, a.defaults_to_all != 0 ? kept.rank : 0)) kept[axis] = 1;
  return broadcast_positions(kept, node.input().shape);
}

/// A sum of squares, in digits of 16 bits from the most significant on.
using Digits = std::array<uint64_t, 12>;

Digits plus_square(Digits sum, uint64_t x) {
  for (size_t i = 0; i < 4; ++i) {
    for (size_t j = 0; j < 4; ++j) sum[sum.size() - 1 - i - j] += (x >> 16 * i & 0xFFFF) * (x >> 16 * j & 0xFFFF);
  }
  for (size_t digit = sum.size() - 1; digit > 0; sum[digit--] &= 0xFFFF) sum[digit - 1] += sum[digit] >> 16;
  return sum;
}

Integers integer_norms(const Call& node) {
  const Integers terms = node.integers(0);
  std::vector<Digits> sums(node.output().shape.elements());
  for (size_t position = 0; const size_t output : outputs_of_terms(node)) {
    const int64_t term = terms[position++];
    sums[output] = plus_square(
        sums[output], node.input().type.element == Element::kUint64 ? term : greatest(term, minus(int64_t{0}, term)));
  }
  Integers roots;
  for (const Digits& sum : sums) {
    uint64_t low = 0;
    for (uint64_t high = uint64_t{1} << 63; high - low > 1;) {
      const uint64_t middle = low + (high - low) / 2;
      (plus_square({}, middle) <= sum ? low : high) = middle;
    }
    roots.push_back(static_cast<int64_t>(low));
  }
  return roots;
}

/// Combines the terms of each output. There are some.
template <class Wide>
std::vector<Wide> fold_terms(const Call& node, const std::vector<Wide>& terms, Wide (*combine)(Wide, Wide)) {
  std::vector<Wide> totals;
  for (size_t position = 0; const size_t output : outputs_of_terms(node)) {
    const Wide term = terms[position++];
    output == totals.size() ? totals.push_back(term) : void(totals[output] = combine(totals[output], term));
  }
  return totals;
}

template <class Wide>
std::vector<Wide> reduce_terms(const Call& node, const std::vector<Wide>& terms) {
  switch (node.attributes<ReduceAttributes>().operation) {
    case Reduction::kSum:
    case Reduction::kMean:
    case Reduction::kNorm:
      break;
    case Reduction::kMaximum:
      return fold_terms<Wide>(node, terms, greatest);
    case Reduction::kMinimum:
      return fold_terms<Wide>(node, terms, least);
    case Reduction::kProduct:
      return fold_terms<Wide>(node, terms, times);
  }
  return fold_terms<Wide>(node, terms, plus);
}

void reduce_nothing(Call& node, Reduction operation) {
  const double lowest = node.output().type.element == Element::kBool ? 0 : -INFINITY;
  const double results[] = {0, NAN, lowest, INFINITY, 1};
  const Reals output(node.output().shape.elements(), results[static_cast<size_t>(operation)]);
  operation <= Reduction::kMean ? node.give(output) : node.give_exactly(output);
}

}  // namespace

template <>
void formula<kReduce>(Call& node) {
  const Reduction operation = node.attributes<ReduceAttributes>().operation;
  const Type& type = node.input().type;
  if (operation == Reduction::kNorm) return node.give_exactly(integer_norms(node));
  if (node.input().shape.elements() == 0) return reduce_nothing(node, operation);
  const bool selects = operation == Reduction::kMaximum || operation == Reduction::kMinimum;
  if (!type.is_real() && (selects || type.scaling == Scaling::kNone))
    return with_wide_type(
        type, [&]<class Wide>(Wide) { node.give_exactly(reduce_terms(node, stored_numbers<Wide>(node.input()))); });
  Reals terms = node.reals();
  Reals results = reduce_terms(node, terms);
  if (selects) return node.give_exactly(results);
  for (double& term : terms) term = std::fabs(term);
  Reals magnitudes = reduce_terms(node, terms);
  const double count = static_cast<double>(terms.size()) / static_cast<double>(results.size());
  for (size_t index = 0; index < results.size(); ++index) {
    results[index] /= operation == Reduction::kMean ? count : 1;
    // Each factor of a product rounds it again.
    magnitudes[index] *= operation == Reduction::kMean ? 1 / count : operation == Reduction::kProduct ? count : 1;
  }
  node.give(results, magnitudes);
}

}  // namespace weebill::backends::reference
