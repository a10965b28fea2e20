#include "graph/primitives/concatenate.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

template <>
void formula<kConcatenate>(Call& node) {
  const RankedValue whole = node.output();
  const size_t axis = counted_from_start(node.attributes<AxisAttributes>().axis, whole.shape.rank);
  for (size_t index = 0, start = 0; index < node->input_count; start += node.input(index++).shape[axis]) {
    const RankedValue part = node.input(index);
    for (size_t position = 0, count = part.shape.elements(); position < count; ++position) {
      Place place = place_of(position, part.shape);
      place[axis] += start;
      copy_element(part, position, whole, position_of(place, whole.shape));
    }
  }
}

template <>
void formula<kSplit>(Call& node) {
  const size_t axis = counted_from_start(node.attributes<AxisAttributes>().axis, node.input().shape.rank);
  for (size_t index = 0; index < node->output_count; ++index) {
    pick(node.input(), node.output(index), [&](Place place) {
      place[axis] += index * node.output().shape[axis];
      return place;
    });
  }
}

}  // namespace weebill::backends::reference
