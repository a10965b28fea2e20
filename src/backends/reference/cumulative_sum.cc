#include "graph/primitives/cumulative_sum.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

namespace {

template <class Wide>
std::vector<Wide> running_sums(const Call& node, const std::vector<Wide>& terms) {
  const auto [is_exclusive, is_reversed] = node.attributes<CumulativeSumAttributes>();
  std::vector<Wide> sums(terms.size());
  for (Indices& line : lines_along(node.input().shape, node.integers(1)[0])) {
    if (is_reversed) std::ranges::reverse(line);
    for (size_t step = 0; step < line.size(); ++step) {
      const Wide term = !is_exclusive ? terms[line[step]] : step == 0 ? 0 : terms[line[step - 1]];
      sums[line[step]] = step == 0 ? term : plus(sums[line[step - 1]], term);
    }
  }
  return sums;
}

}  // namespace

template <>
void formula<kCumulativeSum>(Call& node) {
  if (!node.input().type.is_real()) return node.give_exactly(running_sums(node, node.integers(0)));
  Reals magnitudes = node.reals();
  for (double& x : magnitudes) x = std::fabs(x);
  node.give(running_sums(node, node.reals()), running_sums(node, magnitudes));
}

}  // namespace weebill::backends::reference
