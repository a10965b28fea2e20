#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>

#include "base/memory.h"

namespace weebill {

/// A std::vector on the library's allocator, whose growth returns a status. A call that fails changes nothing.
template <class T>
class Array {
 public:
  Array() = default;
  Array(Array&& other) noexcept : buffer_(std::exchange(other.buffer_, {})), size_(std::exchange(other.size_, 0)) {}
  Array& operator=(Array&& other) noexcept {
    std::swap(buffer_, other.buffer_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Array() { truncate(0); }

  [[nodiscard]] Status reserve(size_t count) {
    if (count <= buffer_.capacity() / sizeof(T)) return kSuccess;
    Buffer grown;
    WEEBILL_TRY(grown.reserve(CheckedSize(std::max(count, 2 * size_)) * sizeof(T), "a list"));
    std::uninitialized_move(begin(), end(), grown.data<T>());
    std::destroy(begin(), end());
    buffer_ = std::move(grown);
    return kSuccess;
  }

  [[nodiscard]] Status push(T item) {
    WEEBILL_TRY(reserve(size_ + 1));
    ::new (begin() + size_++) T(std::move(item));
    return kSuccess;
  }

  /// `items` lie outside this array.
  [[nodiscard]] Status append(std::span<const T> items) {
    WEEBILL_TRY(reserve(size_ + items.size()));
    for (const T& item : items) ::new (begin() + size_++) T(item);
    return kSuccess;
  }

  /// New items are value-initialized.
  [[nodiscard]] Status resize(size_t count) {
    WEEBILL_TRY(reserve(count));
    while (size_ < count) ::new (begin() + size_++) T();
    truncate(count);
    return kSuccess;
  }

  [[nodiscard]] Status assign(size_t count, const T& item) {
    WEEBILL_TRY(resize(count));
    std::fill(begin(), end(), item);
    return kSuccess;
  }

  void truncate(size_t count) {
    while (size_ > count) std::destroy_at(begin() + --size_);
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return buffer_.data<T>(); }
  const T* begin() const { return buffer_.data<T>(); }
  T* end() { return begin() + size_; }
  const T* end() const { return begin() + size_; }
  T& operator[](size_t index) { return begin()[index]; }
  const T& operator[](size_t index) const { return begin()[index]; }
  T& back() { return begin()[size_ - 1]; }

 private:
  Buffer buffer_;
  size_t size_ = 0;
};

}  // namespace weebill
