#include "graph/primitives/max_indices.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

template <>
void formula<kMaxIndices>(Call& node) {
  auto a = node.attributes<MaxIndicesAttributes>();
  const Shape& shape = node.input().shape;
  const Reals numbers = stored_numbers<double>(node.input());
  const Reals maxima = stored_numbers<double>(node.input(1));
  Shape window;
  for (size_t axis = 2; axis < shape.rank; ++axis) {
    auto& [taps, stride, dilation, pad_before] = a.axes[axis - 2];
    window.push(taps);
    const size_t last = (node.output().shape[axis] - 1) * stride + (taps - 1) * dilation;
    const size_t padding = last < shape[axis] ? 0 : last - shape[axis] + 1;
    if (a.same == MaxIndicesAttributes::Same::kMoreAfter) pad_before = padding / 2;
    if (a.same == MaxIndicesAttributes::Same::kMoreBefore) pad_before = padding - padding / 2;
  }
  Integers indices(maxima.size());
  for (size_t position = 0; position < maxima.size(); ++position) {
    const Place pooled = place_of(position, node.output().shape);
    const size_t plane = (pooled[0] * shape[1] + pooled[1]) * shape.product(2, shape.rank);
    // It lies just before the plane if no element is the maximum.
    indices[position] = static_cast<int64_t>(plane) - 1;
    for (size_t count = 0; count < window.elements(); ++count) {
      const Place tap = place_of(count, window);
      Place place = pooled;
      bool is_inside = true;
      size_t column_major = 0;
      for (size_t axis = shape.rank; axis-- > 2;) {
        const MaxIndicesAttributes::Axis& along = a.axes[axis - 2];
        place[axis] = pooled[axis] * along.stride + tap[axis - 2] * along.dilation - along.pad_before;
        is_inside &= place[axis] < shape[axis];
        column_major = column_major * shape[axis] + place[axis];
      }
      const size_t source = position_of(place, shape);
      if (!is_inside || (numbers[source] != maxima[position] && !std::isnan(numbers[source]))) continue;
      indices[position] = static_cast<int64_t>(a.is_column_major != 0 ? plane + column_major : source);
      break;
    }
  }
  node.give_exactly(indices);
}

}  // namespace weebill::backends::reference
