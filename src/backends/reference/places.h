// Finding and moving the elements of tensors. A position counts elements, and a place is an index on each axis.
#pragma once

#include <functional>

#include "backends/reference/formula.h"
#include "graph/primitives/support/axes.h"

namespace weebill::backends::reference {

using Place = Shape;
using Indices = std::vector<size_t>;

Place place_of(size_t position, const Shape& shape);
/// The shape broadcasts: its axes are the last of the place's, and on one of size 1 any index is 0.
size_t position_of(const Place& place, const Shape& shape);

/// For each element of `whole`, the position in `shape` of the element that broadcasting puts there.
Indices broadcast_positions(const Shape& shape, const Shape& whole);

/// An input's numbers, with the output's shape.
template <class Wide>
std::vector<Wide> broadcast_numbers(const Call& node, size_t input, const std::vector<Wide>& numbers) {
  std::vector<Wide> result;
  for (const size_t position : broadcast_positions(node.input(input).shape, node.output().shape))
    result.push_back(numbers[position]);
  return result;
}

/// A negative index counts from the end. It refuses one that is out of range.
size_t counted_from_start(int64_t index, size_t length);

/// Those that `input` lists if the node has it, or else `attribute`. Where neither lists any, the first `usual`.
Indices listed_axes(const Call& node, const AxisList& attribute, size_t input, size_t usual);

/// The positions in each line of elements along an axis.
std::vector<Indices> lines_along(const Shape& shape, int64_t axis);

void copy_element(RankedValue source, size_t from, RankedValue target, size_t to);

/// Gives each element of `output` the one of `input` at source(its place).
void pick(RankedValue input, RankedValue output, const std::function<Place(const Place&)>& source);

/// For each axis of an output, and each index on it, the index in the input.
struct AxisSources : std::vector<Indices> {
  /// Such an element is left as it was.
  static constexpr size_t kOutside = SIZE_MAX;

  /// It starts as a copy.
  explicit AxisSources(const Shape& input);
  /// From the node's first input to its output, whose shape must agree.
  void pick(const Call& node) const;
};

}  // namespace weebill::backends::reference
