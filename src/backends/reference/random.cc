#include "graph/primitives/random.h"

#include "backends/reference/formula.h"

namespace weebill::backends::reference {

template <>
void formula<kRandom>(Call& node) {
  constexpr uint64_t kIncrement = 0x9E3779B97F4A7C15;
  const auto next = [](uint64_t& state) {
    uint64_t number = state += kIncrement;
    for (const auto& [shift, factor] :
         {std::pair<int, uint64_t>{30, 0xBF58476D1CE4E5B9}, {27, 0x94D049BB133111EB}, {31, 1}})
      number = (number ^ number >> shift) * factor;
    return number;
  };
  const auto [seed, stream] = node.attributes<RandomAttributes>();
  uint64_t outer = seed + (uint64_t{stream} << 32) + kIncrement * node.integers(1)[0];
  uint64_t state = next(outer);
  Reals numbers(node.output().shape.elements());
  for (double& number : numbers) number = std::ldexp(static_cast<double>(next(state) >> 40), -24);
  node.give_exactly(numbers);
}

}  // namespace weebill::backends::reference
