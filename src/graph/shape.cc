#include "graph/shape.h"

#include <cinttypes>
#include <cstdio>

namespace weebill::graph {
namespace {

constexpr size_t kTooLarge = kUnknown - 1;

}  // namespace

size_t add_sizes(size_t a, size_t b) {
  if (a == kUnknown || b == kUnknown) return kUnknown;
  return a > kTooLarge - b ? kTooLarge : a + b;
}

size_t to_size(uint64_t size) { return static_cast<size_t>(std::min<uint64_t>(size, kTooLarge)); }

size_t multiply_sizes(size_t a, size_t b) {
  if (a == 0 || b == 0) return 0;
  if (a == kUnknown || b == kUnknown) return kUnknown;
  size_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? kTooLarge : std::min(product, kTooLarge);
}

Shape Shape::unknown(size_t rank) {
  Shape shape;
  shape.rank = rank;
  std::ranges::fill(shape.sizes, kUnknown);
  return shape;
}

size_t Shape::product(size_t first_axis, size_t end_axis) const {
  size_t result = 1;
  for (size_t axis = first_axis; axis < end_axis; ++axis) result = multiply_sizes(result, sizes[axis]);
  return result;
}

bool Shape::is_addressable() const {
  size_t count = 1;
  for (const size_t size : *this) count = multiply_sizes(count, std::max<size_t>(size, 1));
  return count <= SIZE_MAX / 16;
}

Shape::Text Shape::text() const {
  Text text{"["};
  size_t length = 1;
  for (size_t axis = 0; axis < rank; ++axis) {
    char* const end = text.characters + length;
    const char* const comma = axis == 0 ? "" : ", ";
    length += sizes[axis] == kUnknown ? std::snprintf(end, sizeof(text) - length, "%s?", comma)
                                      : std::snprintf(end, sizeof(text) - length, "%s%zu", comma, sizes[axis]);
  }
  text.characters[length] = ']';
  return text;
}

PartialShape PartialShape::unranked() {
  PartialShape shape = Shape();
  shape.has_rank_ = false;
  return shape;
}

size_t PartialShape::size(int64_t axis) const {
  return axis > last_axis() || axis < -1 - last_axis() ? kUnknown : shape_[axis < 0 ? axis + shape_.rank : axis];
}

bool shapes_differ(const PartialShape& a, const PartialShape& b) {
  return a.has_rank() && b.has_rank() &&
         !std::ranges::equal(*a.ranked(), *b.ranked(), [](size_t x, size_t y) { return !sizes_differ(x, y); });
}

PartialShape common_shape(const PartialShape& a, const PartialShape& b) {
  if (!a.has_rank() || !b.has_rank(a.least_rank())) return PartialShape::unranked();
  Shape shape = *a.ranked();
  for (size_t axis = 0; axis < shape.rank; ++axis) {
    if (shape[axis] != (*b.ranked())[axis]) shape[axis] = kUnknown;
  }
  return shape;
}

Status broadcast(const Shape& a, const Shape& b, Shape& result) {
  Shape shape = Shape::unknown(std::max(a.rank, b.rank));
  for (size_t depth = 0; depth < shape.rank; ++depth) {
    const size_t x = a.from_end(depth);
    const size_t y = b.from_end(depth);
    if (x != 1 && y != 1 && sizes_differ(x, y)) {
      return invalid("the shapes %s and %s don't broadcast", a.text().c_str(), b.text().c_str());
    }
    shape[shape.rank - 1 - depth] = x == 1 ? y : y == 1 ? x : std::min(x, y);
  }
  result = shape;
  return kSuccess;
}

size_t broadcast_index(const Shape& shape, const Shape& whole, size_t position) {
  size_t index = 0;
  for (size_t depth = 0, stride = 1; depth < whole.rank;
       position /= whole.from_end(depth), stride *= shape.from_end(depth), ++depth) {
    index += position % whole.from_end(depth) % shape.from_end(depth) * stride;
  }
  return index;
}

Status resolve_axis(int64_t axis, size_t rank, size_t& resolved) {
  resolved = static_cast<size_t>(axis) + (axis < 0 ? rank : 0);
  return resolved < rank ? kSuccess : invalid("axis %" PRId64 " lies outside the %zu dimensions", axis, rank);
}

}  // namespace weebill::graph
