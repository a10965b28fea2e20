#include "backends/reference/places.h"

#include <cstring>
#include <numeric>

namespace weebill::backends::reference {

Place place_of(size_t position, const Shape& shape) {
  Place place = shape;
  for (size_t axis = shape.rank; axis-- > 0; position /= shape.sizes[axis])
    place.sizes[axis] = position % shape.sizes[axis];
  return place;
}

size_t position_of(const Place& place, const Shape& shape) {
  size_t position = 0;
  for (size_t axis = 0; axis < shape.rank; ++axis) {
    if (shape.sizes[axis] != 1) position = position * shape.sizes[axis] + place.sizes[axis + place.rank - shape.rank];
  }
  return position;
}

Indices broadcast_positions(const Shape& shape, const Shape& whole) {
  Indices positions(whole.elements());
  std::iota(positions.begin(), positions.end(), size_t{0});
  if (shape == whole) return positions;
  for (size_t& position : positions) position = position_of(place_of(position, whole), shape);
  return positions;
}

size_t counted_from_start(int64_t index, size_t length) {
  const int64_t counted = index < 0 ? index + static_cast<int64_t>(length) : index;
  if (counted < 0 || std::cmp_greater_equal(counted, length))
    refuse("index ", index, " lies outside an axis of ", length);
  return static_cast<size_t>(counted);
}

Indices listed_axes(const Call& node, const AxisList& attribute, size_t input, size_t usual) {
  Indices axes;
  for (const int64_t axis :
       node.has_input(input) ? node.integers(input) : Integers(attribute.axes, attribute.axes + attribute.count))
    axes.push_back(counted_from_start(axis, node.input().shape.rank));
  if (!axes.empty()) return axes;
  axes.resize(usual);
  std::iota(axes.begin(), axes.end(), size_t{0});
  return axes;
}

std::vector<Indices> lines_along(const Shape& shape, int64_t axis) {
  Shape across = shape;
  across[counted_from_start(axis, shape.rank)] = 1;
  std::vector<Indices> lines(across.elements());
  for (size_t position = 0; const size_t line : broadcast_positions(across, shape)) lines[line].push_back(position++);
  return lines;
}

void copy_element(RankedValue source, size_t from, RankedValue target, size_t to) {
  const size_t bytes = source.type.bytes();
  std::memcpy(at(target.data, to * bytes), at(source.data, from * bytes), bytes);
}

void pick(RankedValue input, RankedValue output, const std::function<Place(const Place&)>& source) {
  for (size_t position = 0, count = output.shape.elements(); position < count; ++position) {
    const Place place = source(place_of(position, output.shape));
    if (std::ranges::find(place, AxisSources::kOutside) == place.end())
      copy_element(input, position_of(place, input.shape), output, position);
  }
}

AxisSources::AxisSources(const Shape& input) {
  for (const size_t length : input) {
    Indices& indices = emplace_back(length);
    std::iota(indices.begin(), indices.end(), size_t{0});
  }
}

void AxisSources::pick(const Call& node) const {
  Shape shape;
  for (const Indices& indices : *this) shape.push(indices.size());
  if (shape != node.output().shape) refuse("the output should have the shape ", shape.text().c_str());
  backends::reference::pick(node.input(), node.output(), [&](Place place) {
    for (size_t axis = 0; axis < place.rank; ++axis) place[axis] = (*this)[axis][place[axis]];
    return place;
  });
}

}  // namespace weebill::backends::reference
