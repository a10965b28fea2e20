#include "graph/primitives/assertions.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

// Its shape rule makes the demand.
template <>
void formula<kEnsureShape>(Call& node) {
  pick(node.input(), node.output(), [](const Place& place) { return place; });
}

template <>
void formula<kAssert>(Call& node) {
  const Integers conditions = node.integers(0);
  const Integers sentence = node.integers(1);
  if (std::ranges::count(conditions, 0) != 0) refuse(std::string(sentence.begin(), sentence.end()));
  node.give_exactly(Integers{1});
}

}  // namespace weebill::backends::reference
