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

/// target(a place among the updates) is the place that it updates.
void scatter(Call& node, Update update, const std::function<Place(const Place&)>& target) {
  const auto updated = [&]<class Wide>(std::vector<Wide> numbers, const std::vector<Wide>& updates) {
    for (size_t position = 0; position < updates.size(); ++position) {
      Wide& number = numbers[position_of(target(place_of(position, node.input(2).shape)), node.input().shape)];
      const Wide other = updates[position];
      number = update == Update::kReplace    ? other
               : update == Update::kAdd      ? plus(number, other)
               : update == Update::kMultiply ? times(number, other)
               : update == Update::kMaximum  ? greatest(number, other)
                                             : least(number, other);
    }
    return numbers;
  };
  if (!node.input().type.is_real() || (update != Update::kAdd && update != Update::kMultiply)) {
    return with_wide_type(node.input().type, [&]<class Wide>(Wide) {
      node.give_exactly(updated(stored_numbers<Wide>(node.input(0)), stored_numbers<Wide>(node.input(2))));
    });
  }
  Reals numbers = node.reals(0);
  Reals updates = node.reals(2);
  const Reals results = updated(numbers, updates);
  for (Reals* terms : {&numbers, &updates}) {
    for (double& x : *terms) x = std::fabs(x);
  }
  node.give(results, updated(numbers, updates));
}

/// From a place among the indices to the one that its index names.
auto place_by_index(const Call& node, int64_t listed) {
  return [&node, axis = counted_from_start(listed, node.input().shape.rank), indices = node.integers(1)](Place place) {
    place[axis] = counted_from_start(indices[position_of(place, node.input(1).shape)], node.input().shape[axis]);
    return place;
  };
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
  pick(node.input(), node.output(), place_by_index(node, node.attributes<GatherAttributes>().axis));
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
  const Integers coordinates = node.integers(1);
  scatter(node, node.attributes<Update>(),
          [&](const Place& place) { return place_by_coordinates(node, coordinates, 0, place); });
}

template <>
void formula<kScatterElements>(Call& node) {
  const auto [axis, update] = node.attributes<ScatterAttributes>();
  scatter(node, static_cast<Update>(update), place_by_index(node, axis));
}

}  // namespace weebill::backends::reference
