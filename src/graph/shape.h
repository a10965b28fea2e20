#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "operators/operator.h"

namespace weebill::graph {

/// A size or a rank that only a reshape will settle. Passes see these, and a runtime's steps never do.
inline constexpr size_t kUnknown = SIZE_MAX;

// Arithmetic on sizes. What is unknown stays so, and what overflows becomes too large for any tensor.
size_t add_sizes(size_t a, size_t b);
size_t multiply_sizes(size_t a, size_t b);
/// A size that a model gives in 64 bits.
size_t to_size(uint64_t size);
inline size_t divide_size(size_t a, size_t divisor) { return a == kUnknown ? a : a / divisor; }
inline bool sizes_differ(size_t a, size_t b) { return a != b && a != kUnknown && b != kUnknown; }
inline bool leaves_remainder(size_t a, size_t divisor) { return a != kUnknown && a % divisor != 0; }

struct Shape {
  size_t rank = 0;
  size_t sizes[kMaxRank] = {};

  Shape() = default;
  /// At most kMaxRank of them.
  explicit Shape(std::span<const size_t> list) : rank(list.size()) { std::ranges::copy(list, sizes); }
  Shape(std::initializer_list<size_t> list) : Shape(std::span(list)) {}
  static Shape unknown(size_t rank = kUnknown);

  bool has_rank() const { return rank != kUnknown; }
  bool is_known() const { return has_rank() && std::ranges::count(*this, kUnknown) == 0; }
  size_t elements() const { return has_rank() ? product(0, rank) : kUnknown; }

  // The rest need a rank.
  const size_t* begin() const { return sizes; }
  const size_t* end() const { return sizes + rank; }
  size_t& operator[](size_t axis) { return sizes[axis]; }
  size_t operator[](size_t axis) const { return sizes[axis]; }
  /// Counts from the innermost axis. Axes that the shape lacks are 1.
  size_t from_end(size_t depth) const { return depth < rank ? sizes[rank - 1 - depth] : 1; }
  /// Whether the product of the sizes other than 0 is below a sixteenth of the address space, so that no stride
  /// overflows.
  bool is_addressable() const;
  size_t product(size_t first_axis, size_t end_axis) const;
  Shape first(size_t axes) const { return Shape(std::span(sizes, axes)); }
  void push(size_t size) { sizes[rank++] = size; }

  friend bool operator==(const Shape& a, const Shape& b) {
    return a.rank == b.rank && (!a.has_rank() || std::ranges::equal(a, b));
  }

  /// For messages, as in "[1, ?, 3]".
  struct Text {
    char characters[24 * kMaxRank];
    const char* c_str() const { return characters; }
  };
  Text text() const;
};

/// Whether the two can't be the same shape.
bool shapes_differ(const Shape& a, const Shape& b);

/// NumPy's rule.
[[nodiscard]] Status broadcast(const Shape& a, const Shape& b, Shape& result);

/// A negative `axis` counts from the end.
[[nodiscard]] Status resolve_axis(int64_t axis, size_t rank, size_t& resolved);

}  // namespace weebill::graph
