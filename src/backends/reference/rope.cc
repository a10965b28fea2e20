#include "graph/primitives/rope.h"

#include "backends/reference/formula.h"

namespace weebill::backends::reference {

template <>
void formula<kRope>(Call& node) {
  const Shape& shape = node.input().shape;
  if (shape[3] % 2 != 0) refuse("it has an odd number of channels");
  const size_t pairs = shape[3] / 2;
  const Reals weights = node.reals(1);
  Reals reals = node.reals();
  Reals magnitudes(reals.size());
  for (size_t first = 0; first < reals.size(); first += shape[3]) {
    const double* const turn = &weights[first / shape[3] / shape[2] % shape[1] * shape[3]];
    for (size_t pair = 0; pair < pairs; ++pair) {
      const double x = reals[first + pair];
      const double y = reals[first + pairs + pair];
      reals[first + pair] = x * turn[pair] - y * turn[pairs + pair];
      reals[first + pairs + pair] = x * turn[pairs + pair] + y * turn[pair];
      magnitudes[first + pair] = magnitudes[first + pairs + pair] =
          std::hypot(x, y) * std::hypot(turn[pair], turn[pairs + pair]);
    }
  }
  node.give(reals, magnitudes);
}

}  // namespace weebill::backends::reference
