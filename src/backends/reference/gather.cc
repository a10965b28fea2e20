#include "graph/primitives/gather.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

namespace {

void append_indices(Place& place, const Place& from, size_t begin, size_t end) {
  for (size_t axis = begin; axis < end; ++axis) place.push(from[axis]);
}

/// The place in the tensor that gather_nd takes a place of its output from.
Place place_by_coordinates(const Call& node, const Integers& coordinates, size_t batch, const Place& place) {
  const Shape lists = node.input(1).shape.first(node.input(1).shape.rank - 1);
  const size_t depth = node.input(1).shape.from_end(0);
  const size_t first = position_of(place.first(lists.rank), lists) * depth;
  Place source = place.first(batch);
  for (size_t index = 0; index < depth; ++index)
    source.push(counted_from_start(coordinates[first + index], node.input().shape[batch + index]));
  append_indices(source, place, lists.rank, place.rank);
  return source;
}

template <class Wide>
std::vector<Wide> scatter(const Call& node, Update update, std::vector<Wide> numbers,
                          const std::vector<Wide>& updates) {
  const Integers coordinates = node.integers(1);
  for (size_t position = 0; position < updates.size(); ++position) {
    const Place place = place_by_coordinates(node, coordinates, 0, place_of(position, node.input(2).shape));
    Wide& number = numbers[position_of(place, node.input().shape)];
    const Wide other = updates[position];
    number = update == Update::kReplace    ? other
             : update == Update::kAdd      ? plus(number, other)
             : update == Update::kMultiply ? times(number, other)
             : update == Update::kMaximum  ? greatest(number, other)
                                           : least(number, other);
  }
  return numbers;
}

}  // namespace

template <>
void formula<kGather>(Call& node) {
  const auto [listed, batch] = node.attributes<GatherAttributes>();
  const Shape& shape = node.input().shape;
  const size_t axis = counted_from_start(listed, shape.rank);
  const size_t end = axis + node.input(1).shape.rank - batch;
  const Integers indices = node.integers(1);
  pick(node.input(), node.output(), [&, shared = static_cast<size_t>(batch)](const Place& place) {
    Place among_indices = place.first(shared);
    append_indices(among_indices, place, axis, end);
    Place source = place.first(axis);
    source.push(counted_from_start(indices[position_of(among_indices, node.input(1).shape)], shape[axis]));
    append_indices(source, place, end, place.rank);
    return source;
  });
}

template <>
void formula<kGatherElements>(Call& node) {
  const size_t axis = counted_from_start(node.attributes<GatherAttributes>().axis, node.input().shape.rank);
  const Integers indices = node.integers(1);
  pick(node.input(), node.output(), [&](Place place) {
    place[axis] = counted_from_start(indices[position_of(place, node.input(1).shape)], node.input().shape[axis]);
    return place;
  });
}

template <>
void formula<kGatherNd>(Call& node) {
  const Integers coordinates = node.integers(1);
  pick(node.input(), node.output(), [&](const Place& place) {
    return place_by_coordinates(node, coordinates, node.attributes<GatherAttributes>().batch_axes, place);
  });
}

template <>
void formula<kScatterNd>(Call& node) {
  const Update update = node.attributes<Update>();
  if (!node.input().type.is_real()) return node.give_exactly(scatter(node, update, node.integers(0), node.integers(2)));
  Reals numbers = node.reals(0);
  Reals updates = node.reals(2);
  const Reals results = scatter(node, update, numbers, updates);
  if (update != Update::kAdd && update != Update::kMultiply) return node.give_exactly(results);
  for (Reals* terms : {&numbers, &updates}) {
    for (double& x : *terms) x = std::fabs(x);
  }
  node.give(results, scatter(node, update, numbers, updates));
}

}  // namespace weebill::backends::reference
