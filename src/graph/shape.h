#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "operators/operator.h"

namespace weebill::graph {

/// A size that only a reshape will settle. Passes see these, and a runtime's steps never do.
inline constexpr size_t kUnknown = SIZE_MAX;

// Arithmetic on sizes. What is unknown stays so, and what overflows becomes too large for any tensor.
size_t add_sizes(size_t a, size_t b);
size_t multiply_sizes(size_t a, size_t b);
/// A size that a model gives in 64 bits.
size_t to_size(uint64_t size);
inline size_t divide_size(size_t a, size_t divisor) { return a == kUnknown ? a : a / divisor; }
inline bool sizes_differ(size_t a, size_t b) { return a != b && a != kUnknown && b != kUnknown; }
inline bool leaves_remainder(size_t a, size_t divisor) { return a != kUnknown && a % divisor != 0; }

/// A shape whose rank is known, though its sizes may not be.
struct Shape {
  size_t rank = 0;
  size_t sizes[kMaxRank] = {};

  Shape() = default;
  /// At most kMaxRank of them.
  explicit Shape(std::span<const size_t> list) : rank(list.size()) { std::ranges::copy(list, sizes); }
  Shape(std::initializer_list<size_t> list) : Shape(std::span(list)) {}
  /// `rank` is at most kMaxRank.
  static Shape unknown(size_t rank);

  bool is_known() const { return std::ranges::count(*this, kUnknown) == 0; }
  size_t elements() const { return product(0, rank); }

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
  /// The axes before those of a matrix.
  Shape batch() const { return first(subtract_or_zero(rank, 2)); }
  void push(size_t size) { sizes[rank++] = size; }

  friend bool operator==(const Shape& a, const Shape& b) { return std::ranges::equal(a, b); }

  /// For messages, as in "[1, ?, 3]".
  struct Text {
    char characters[24 * kMaxRank];
    const char* c_str() const { return characters; }
  };
  Text text() const;
};

/// A shape whose rank, too, may be unknown before a reshape. No number stands for that rank: each question here has an
/// answer that is right whatever it turns out to be, and anything else must get past ranked().
class PartialShape {
 public:
  PartialShape(const Shape& shape) : shape_(shape) {}  // NOLINT(google-explicit-constructor)
  PartialShape(std::initializer_list<size_t> list) : shape_(list) {}
  static PartialShape unranked();
  /// Of `count` unknown sizes, where the count may be kUnknown too.
  static PartialShape of_length(size_t count) { return count == kUnknown ? unranked() : Shape::unknown(count); }

  /// NULL without a rank.
  const Shape* ranked() const& { return has_rank_ ? &shape_ : nullptr; }
  const Shape* ranked() && = delete;
  /// For a constant, or after a reshape. It traps where there is no rank.
  const Shape& settled() const {
    if (!has_rank_) __builtin_trap();
    return shape_;
  }
  /// For an operand whose rank has only one right value. The caller still refuses any other.
  Shape assuming_rank(size_t rank) const { return has_rank_ ? shape_ : Shape::unknown(rank); }

  bool has_rank() const { return has_rank_; }
  bool has_rank(size_t rank) const { return has_rank_ && shape_.rank == rank; }
  /// How many axes it has for sure.
  size_t least_rank() const { return shape_.rank; }
  /// Whether `axis`, which counts from the end if it is negative, is the last for sure.
  bool is_last_axis(int64_t axis) const { return axis == -1 || (axis >= 0 && axis == last_axis()); }
  bool is_known() const { return has_rank_ && shape_.is_known(); }
  size_t elements() const { return has_rank_ ? shape_.elements() : kUnknown; }
  size_t from_end(size_t depth) const { return has_rank_ ? shape_.from_end(depth) : kUnknown; }
  /// A negative axis counts from the end. One that may not be there has the size kUnknown.
  size_t size(int64_t axis) const;
  Shape::Text text() const { return has_rank_ ? shape_.text() : Shape::Text{"[...]"}; }

  bool operator==(const PartialShape&) const = default;

 private:
  int64_t last_axis() const { return static_cast<int64_t>(shape_.rank) - 1; }

  /// Empty without a rank.
  Shape shape_;
  bool has_rank_ = true;
};

/// Whether the two can't be the same shape.
bool shapes_differ(const PartialShape& a, const PartialShape& b);

/// What holds for both.
PartialShape common_shape(const PartialShape& a, const PartialShape& b);

/// NumPy's rule.
[[nodiscard]] Status broadcast(const Shape& a, const Shape& b, Shape& result);

/// The element of a tensor that broadcasting puts at `position` of one of the shape `whole`.
size_t broadcast_index(const Shape& shape, const Shape& whole, size_t position);

/// A negative `axis` counts from the end.
[[nodiscard]] Status resolve_axis(int64_t axis, size_t rank, size_t& resolved);

}  // namespace weebill::graph
