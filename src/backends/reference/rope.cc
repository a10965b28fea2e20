#include "graph/primitives/rope.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

template <>
void formula<kRope>(Call& node) {
  const Shape& shape = node.output().shape;
  if (shape[3] % 2 != 0) refuse("it has an odd number of channels");
  const size_t pairs = shape[3] / 2;
  const Reals inputs = broadcast_numbers(node, 0, node.reals());
  const Reals tables[] = {node.reals(1), node.reals(2)};
  Reals reals(inputs.size());
  Reals magnitudes(inputs.size());
  for (size_t index = 0; index < reals.size(); ++index) {
    // The cosine, then the sine.
    const auto weight = [&](size_t table) {
      Place place = place_of(index, shape);
      if (!node.has_input(2)) return tables[0][place[1] * shape[3] + table * pairs + place[3] % pairs];
      place[3] %= node.input(1).shape.from_end(0);
      return tables[table][position_of(place, node.input(1 + table).shape)];
    };
    const double partner = index % shape[3] < pairs ? -inputs[index + pairs] : inputs[index - pairs];
    reals[index] = inputs[index] * weight(0) + partner * weight(1);
    magnitudes[index] = std::hypot(inputs[index], partner) * std::hypot(weight(0), weight(1));
  }
  node.give(reals, magnitudes);
}

}  // namespace weebill::backends::reference
