#include "graph/primitives/top_k.h"

#include <numeric>

#include "backends/reference/places.h"

namespace weebill::backends::reference {

namespace {

template <class Wide>
void rank_elements(const Call& node) {
  const auto& a = node.attributes<RankingAttributes>();
  const std::vector<Wide> numbers = stored_numbers<Wide>(node.input());
  const std::vector<Indices> sources = lines_along(node.input().shape, a.axis);
  const std::vector<Indices> targets = lines_along(node.output().shape, a.axis);
  Integers indices(node.output().shape.elements());
  for (size_t line = 0; line < sources.size(); ++line) {
    const auto key = [&](size_t index) {
      const Wide number = numbers[sources[line][index]];
      return std::isnan(number) ? std::pair(true, Wide{}) : std::pair(false, number);
    };
    Indices order(sources[line].size());
    std::iota(order.begin(), order.end(), size_t{0});
    std::ranges::sort(order, [&](size_t first, size_t second) {
      if (key(first) == key(second)) return a.takes_last != 0 ? second < first : first < second;
      return a.takes_largest != 0 ? key(second) < key(first) : key(first) < key(second);
    });
    for (size_t rank = 0; const size_t target : targets[line]) {
      if (node->output_count == 2) copy_element(node.input(), sources[line][order[rank]], node.output(), target);
      indices[target] = static_cast<int64_t>(order[rank++]);
    }
  }
  node.give_exactly(indices, node->output_count - 1);
}

}  // namespace

template <>
void formula<kTopK>(Call& node) {
  with_wide_type(node.input().type, [&]<class Wide>(Wide) { rank_elements<Wide>(node); });
}

template <>
void formula<kArgExtreme>(Call& node) {
  formula<kTopK>(node);
}

}  // namespace weebill::backends::reference
