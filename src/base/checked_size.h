#pragma once

#include <cstddef>
#include <cstdint>

namespace weebill {

/// A size that remembers whether any step of its computation overflowed.
class CheckedSize {
 public:
  constexpr CheckedSize(size_t value) : value_(value) {}  // NOLINT(google-explicit-constructor): mixes with size_t

  friend constexpr CheckedSize operator+(CheckedSize a, CheckedSize b) {
    a.overflowed_ |= __builtin_add_overflow(a.value_, b.value_, &a.value_) || b.overflowed_;
    return a;
  }

  friend constexpr CheckedSize operator*(CheckedSize a, CheckedSize b) {
    a.overflowed_ |= __builtin_mul_overflow(a.value_, b.value_, &a.value_) || b.overflowed_;
    return a;
  }

  /// Whether the size is exact, and small enough to be the distance between two pointers.
  constexpr bool fits() const { return !overflowed_ && value_ <= size_t{PTRDIFF_MAX}; }

  /// Meaningful only if fits().
  constexpr size_t value() const { return value_; }

 private:
  size_t value_;
  bool overflowed_ = false;
};

}  // namespace weebill
