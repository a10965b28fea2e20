#include "graph/primitives/range.h"

#include "backends/reference/formula.h"

namespace weebill::backends::reference {

namespace {

template <class Wide>
std::vector<Wide> count_up(const Call& node) {
  const Wide start = stored_numbers<Wide>(node.input(0))[0];
  const Wide step = stored_numbers<Wide>(node.input(2))[0];
  std::vector<Wide> numbers(node.output().shape[0]);
  for (size_t index = 0; index < numbers.size(); ++index)
    numbers[index] = plus(start, times(static_cast<Wide>(index), step));
  return numbers;
}

}  // namespace

template <>
void formula<kRange>(Call& node) {
  node.output().type.is_real() ? node.give(count_up<double>(node)) : node.give_exactly(count_up<int64_t>(node));
}

}  // namespace weebill::backends::reference
