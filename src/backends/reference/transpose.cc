#include "graph/primitives/transpose.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

template <>
void formula<kTranspose>(Call& node) {
  const auto& a = node.attributes<TransposeAttributes>();
  pick(node.input(), node.output(), [&](const Place& place) {
    Place source = place;
    for (size_t axis = 0; axis < place.rank; ++axis) source[a.order[axis]] = place[axis];
    return source;
  });
}

template <>
void formula<kShuffle>(Call& node) {
  const ShuffleAttributes a = node.attributes<ShuffleAttributes>();
  pick(node.input(), node.output(), [&](Place place) {
    place[a.axis] = place[a.axis] % a.groups * (node.input().shape[a.axis] / a.groups) + place[a.axis] / a.groups;
    return place;
  });
}

}  // namespace weebill::backends::reference
