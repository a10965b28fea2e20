#include "builder/sequence.h"

#include "builder/indexing.h"

namespace weebill::builder {
namespace {

enum Column : int8_t { kStart = 0, kRank = 1, kSizes = 2, kColumns = kSizes + kMaxRank };

Tensor entry(Tensor list, int64_t index) { return slice(list, 0, index, index + 1); }

Tensor row_for(Tensor start, Tensor sizes) {
  return expand_dims(concatenate({start, shape_of(sizes), at_full_rank(sizes)}), {0});
}

/// Gives a tensor that a run has shaped the sizes that are known of it.
Tensor informed(Tensor x, const std::optional<PartialShape>& shape) {
  if (!shape || !shape->has_rank()) return x;
  Integers sizes;
  for (const size_t size : *shape->ranked()) sizes.push_back(size == kUnknown ? -1 : static_cast<int64_t>(size));
  return ensure_shape(x, x.builder().list(sizes));
}

/// Where a known position lies among so many, if it is below `end`.
std::optional<ptrdiff_t> resolve(Tensor position, size_t count, size_t end) {
  const std::optional<double> given = position.number();
  if (!given) return {};
  const double place = *given < 0 ? *given + static_cast<double>(count) : *given;
  if (!(place >= 0 && place < static_cast<double>(end))) refuse("its position lies outside a sequence of ", count);
  return static_cast<ptrdiff_t>(place);
}

/// The same in a run, as a list of one.
Tensor resolve(Tensor position, Tensor count, Tensor end) {
  position = as_list(position);
  const Tensor place = where(less(position, 0), position + count, position);
  return provided(place, minimum(less(-1, place), less(place, end)), "its position lies outside the sequence");
}

/// Pieces [outer, length, inner] lie at `starts`. This gives the place of each element of their concatenation.
Tensor places_of_joined(Tensor starts, Tensor lengths, Tensor outer, Tensor inner) {
  const Tensor pieces = runs_of(lengths);
  const Tensor steps = count_to(size_of(pieces, 0)) - gather(cumulative_sum(lengths, 0, {true, false}), pieces);
  const Tensor rows =
      (expand_dims(count_to(outer), {1}) * gather(lengths, pieces) + steps) * inner + gather(starts, pieces);
  return expand_dims(rows, {2}) + count_to(inner);
}

}  // namespace

Sequence::Sequence(Builder& builder, Element element, const Tensors& items)
    : builder_(&builder), element_(element), items_(items) {
  for (const Tensor item : items) {
    if (item.type() != Type{element})
      refuse("a sequence of ", facts(element).name, " is given ", item.type().text().c_str());
    item_shape_ = graph::common_shape(item_shape_.value_or(item.shape()), item.shape());
  }
}

Sequence Sequence::split(Tensor x, int64_t axis, Tensor lengths) {
  constexpr size_t kMostNamedItems = 1024;
  Builder& builder = x.builder();
  const bool drops_axis = !lengths;
  if (drops_axis) lengths = filled(size_of(x, axis), 1, Element::kInt64);
  lengths = provided(lengths, less(-1, lengths), "the size of a part is negative");
  x = ensure_size(x, axis, reduce(Reduction::kSum, lengths, {0}));
  if (const size_t count = lengths.shape().elements(); count <= kMostNamedItems) {
    Tensors items = count == 0 ? Tensors() : builder::split(x, axis, count, lengths);
    for (Tensor& item : items) item = drops_axis ? squeeze(item, {axis}) : item;
    return {builder, x.element(), items};
  }
  const Tensor blocks = around_axis(x, axis);
  const Tensor starts = cumulative_sum(lengths, 0, {true, false}) * size_of(blocks, 0) * size_of(blocks, 2);
  // A row is linear in the start and in the length.
  const auto row = [&](int64_t start, int64_t length) {
    return row_for(builder.list({start}),
                   shape_with(x, axis, builder.list(drops_axis ? Integers() : Integers{length})));
  };
  const Tensor base = row(0, 0);
  Sequence result(builder, x.element());
  result.items_.reset();
  result.elements_ =
      scatter(flatten(x, {}), places_of_joined(starts, lengths, size_of(blocks, 0), size_of(blocks, 2)), blocks);
  result.table_ = base + (row(1, 0) - base) * expand_dims(starts, {1}) + (row(0, 1) - base) * expand_dims(lengths, {1});
  result.extents_ = concatenate({size_of(result.elements_, 0), size_of(lengths, 0)});
  result.item_shape_ = PartialShape::unranked();
  if (size_t place = 0; x.shape().has_rank() && graph::resolve_axis(axis, x.rank(), place) == kSuccess) {
    Shape shape;
    for (size_t index = 0; index < x.rank(); ++index) {
      if (index != place || !drops_axis)
        shape.push(index == place ? kUnknown : x.shape().size(static_cast<int64_t>(index)));
    }
    result.item_shape_ = shape;
  }
  return result;
}

Tensor Sequence::length() const {
  return as_scalar(items_ ? builder_->list({std::ssize(*items_)}) : entry(extents_, 1));
}

Tensor Sequence::sizes_in(Tensor row) const {
  const bool has_rank = item_shape_ && item_shape_->has_rank();
  const Tensor rank = has_rank ? builder_->list({static_cast<int64_t>(item_shape_->least_rank())}) : entry(row, kRank);
  return slice(row, kColumns - rank, builder_->list({kColumns}));
}

Tensor Sequence::at(Tensor position) const {
  if (items_) {
    const std::optional<ptrdiff_t> place = resolve(position, items_->size(), items_->size());
    return place ? (*items_)[*place] : packed().at(position);
  }
  const Tensor count = entry(extents_, 1);
  const Tensor row = gather(table_, as_scalar(resolve(position, count, count)));
  const Tensor sizes = sizes_in(row);
  const Tensor start = entry(row, kStart);
  return informed(reshape(slice(elements_, start, start + product_of(sizes)), sizes), item_shape_);
}

Sequence Sequence::with(Tensor item, Tensor position) const {
  Sequence result = *this;
  result.admit({*builder_, element_, {item}});
  if (result.items_) {
    const std::optional<ptrdiff_t> place =
        position ? resolve(position, result.items_->size(), result.items_->size() + 1) : std::ssize(*result.items_);
    // Each copy of a long list of names would take quadratic time in all.
    constexpr size_t kLongestCopy = 4096;
    if (!place || result.items_->size() >= kLongestCopy) return packed().with(item, position);
    result.items_->insert(result.items_->begin() + *place, item);
    return result;
  }
  const Tensor count = entry(extents_, 1);
  const Tensor row = row_for(entry(extents_, 0), shape_of(item));
  const Tensor place = position ? resolve(position, count, count + 1) : Tensor();
  result.table_ =
      concatenate(place ? Tensors{slice(table_, builder_->list({0}), place), row, slice(table_, place, count)}
                        : Tensors{table_, row});
  result.elements_ = concatenate({elements_, flatten(item, {})});
  result.extents_ = extents_ + concatenate({product_of(shape_of(item)), builder_->list({1})});
  return result;
}

Sequence Sequence::without(Tensor position) const {
  if (!position) position = builder_->scalar(-1, Element::kInt64);
  Sequence result = *this;
  if (result.items_) {
    const std::optional<ptrdiff_t> place = resolve(position, result.items_->size(), result.items_->size());
    if (!place) return packed().without(position);
    result.items_->erase(result.items_->begin() + *place);
    return result;
  }
  const Tensor count = entry(extents_, 1);
  const Tensor place = resolve(position, count, count);
  const Tensor row = gather(table_, as_scalar(place));
  const Tensor start = entry(row, kStart);
  const Tensor size = product_of(sizes_in(row));
  const auto cut = [&](Tensor x, Tensor first, Tensor length) {
    return concatenate({slice(x, builder_->list({0}), first), slice(x, first + length, size_of(x, 0))});
  };
  const Tensor rows = cut(table_, place, builder_->list({1}));
  const Tensor is_later_start = minimum(less(start, rows), equal(count_to(builder_->list({kColumns})), kStart));
  result.table_ = where(is_later_start, maximum(rows - size, start), rows);
  result.elements_ = cut(elements_, start, size);
  result.extents_ = extents_ - concatenate({size, builder_->list({1})});
  return result;
}

Tensor Sequence::join(int64_t axis, bool is_new) const {
  if (items_) {
    if (items_->empty()) refuse("its sequence is empty");
    Tensors pieces = *items_;
    for (Tensor& piece : pieces) piece = is_new ? expand_dims(piece, {axis}) : piece;
    return concatenate(pieces, axis);
  }
  const Tensor first =
      gather(table_, as_scalar(provided(builder_->list({0}), less(0, entry(extents_, 1)), "its sequence is empty")));
  const Tensor sizes = sizes_in(first);
  const Tensor rank = shape_of(sizes);
  const Tensor given = builder_->list({axis});
  const double extra = is_new ? 1 : 0;
  Tensor place = axis < 0 ? given + rank + extra : given;
  place = provided(place, minimum(less(-1, place), less(place, rank + extra)), "its axis lies outside its tensors");
  const Tensor column = kColumns - rank + place;
  const Tensor columns = count_to(builder_->list({kColumns}));
  const Tensor may_differ = maximum(equal(columns, kStart), equal(columns, is_new ? Operand(kStart) : Operand(column)));
  const Tensor starts =
      provided(pick(table_, 1, kStart), maximum(equal(table_, first), may_differ), "its tensors differ in shape");
  const Tensor lengths = is_new ? starts * 0 + 1 : gather(table_, as_scalar(column), 1);
  const Tensor before = slice(sizes, builder_->list({0}), place);
  const Tensor after = slice(sizes, place + (1 - extra), rank);
  const Tensor joined = gather(elements_, places_of_joined(starts, lengths, product_of(before), product_of(after)));
  const Tensor result = reshape(joined, concatenate({before, size_of(joined, 1), after}));
  const std::optional<double> known = place.number();
  if (!known || !item_shape_ || !item_shape_->has_rank()) return result;
  std::vector<size_t> shape(item_shape_->settled().begin(), item_shape_->settled().end());
  const auto at_axis = shape.begin() + static_cast<ptrdiff_t>(*known);
  *(is_new ? shape.insert(at_axis, 0) : at_axis) = kUnknown;
  return informed(result, Shape(shape));
}

Sequence Sequence::packed() const {
  if (!items_) return *this;
  Tensors elements = {builder_->blank({element_}, {0})};
  Tensors rows = {builder_->blank({Element::kInt64}, {0, kColumns})};
  Tensor start = builder_->list({0});
  for (const Tensor item : *items_) {
    rows.push_back(row_for(start, shape_of(item)));
    start = start + size_of(elements.emplace_back(flatten(item, {})), 0);
  }
  return of_parts(Tensors{concatenate(elements), concatenate(rows), concatenate({start, as_list(length())})});
}

Tensors Sequence::parts() const { return items_ ? packed().parts() : Tensors{elements_, table_, extents_}; }

Sequence Sequence::of_parts(std::span<const Tensor> parts) const {
  Sequence result(*builder_, element_);
  result.item_shape_ = item_shape_;
  result.items_.reset();
  result.elements_ = parts[0];
  result.table_ = parts[1];
  result.extents_ = parts[2];
  return result;
}

bool Sequence::admit(const Sequence& other) {
  if (!other.item_shape_) return false;
  const PartialShape wider = graph::common_shape(item_shape_.value_or(*other.item_shape_), *other.item_shape_);
  return std::exchange(item_shape_, wider) != wider;
}

}  // namespace weebill::builder
