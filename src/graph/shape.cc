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
  if (!has_rank()) return {"[...]"};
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

bool shapes_differ(const Shape& a, const Shape& b) {
  if (!a.has_rank() || !b.has_rank()) return false;
  return !std::ranges::equal(a, b, [](size_t x, size_t y) { return !sizes_differ(x, y); });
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

Status resolve_axis(int64_t axis, size_t rank, size_t& resolved) {
  resolved = static_cast<size_t>(axis) + (axis < 0 ? rank : 0);
  return resolved < rank ? kSuccess : invalid("axis %" PRId64 " lies outside the %zu dimensions", axis, rank);
}

}  // namespace weebill::graph
