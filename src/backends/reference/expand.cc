#include "graph/primitives/expand.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

template <>
void formula<kExpand>(Call& node) {
  pick(node.input(), node.output(), [](const Place& place) { return place; });
}

template <>
void formula<kTile>(Call& node) {
  pick(node.input(), node.output(), [&](Place place) {
    for (size_t depth = 0; depth < place.rank; ++depth)
      place[place.rank - 1 - depth] %= node.input().shape.from_end(depth);
    return place;
  });
}

}  // namespace weebill::backends::reference
