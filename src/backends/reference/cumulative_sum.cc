#include "graph/primitives/cumulative_sum.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

namespace {

double plus_as_logarithms(double a, double b) {
  const double larger = greatest(a, b);
  return std::isfinite(larger) ? larger + std::log(std::exp(a - larger) + std::exp(b - larger)) : larger;
}

template <class Wide>
std::vector<Wide> running_totals(const Call& node, const std::vector<Wide>& terms, Wide identity,
                                 Wide (*combine)(Wide, Wide)) {
  const auto& a = node.attributes<CumulativeSumAttributes>();
  std::vector<Wide> totals(terms.size());
  for (Indices& line : lines_along(node.input().shape, node.integers(1)[0])) {
    if (a.is_reversed) std::ranges::reverse(line);
    for (size_t step = 0; step < line.size(); ++step) {
      const Wide term = !a.is_exclusive ? terms[line[step]] : step == 0 ? identity : terms[line[step - 1]];
      totals[line[step]] = step == 0 ? term : combine(totals[line[step - 1]], term);
    }
  }
  return totals;
}

}  // namespace

template <>
void formula<kCumulativeSum>(Call& node) {
  using enum CumulativeSumAttributes::Operation;
  const auto operation = node.attributes<CumulativeSumAttributes>().operation;
  if (operation == kAddLogarithms)
    return node.give(running_totals<double>(node, node.reals(), -INFINITY, plus_as_logarithms));
  const auto totals = [&]<class Wide>(const std::vector<Wide>& terms) {
    return operation == kAdd ? running_totals<Wide>(node, terms, 0, plus) : running_totals<Wide>(node, terms, 1, times);
  };
  if (!node.input().type.is_real()) return node.give_exactly(totals(node.integers(0)));
  Reals magnitudes = node.reals();
  for (double& x : magnitudes) x = std::fabs(x);
  node.give(totals(node.reals()), totals(magnitudes));
}

}  // namespace weebill::backends::reference
