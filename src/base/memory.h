// All of the library's memory comes from the allocator that xnn_initialize was given.
#pragma once

#include <xnnpack.h>

#include <cstddef>
#include <memory>
#include <new>
#include <utility>

#include "base/checked_size.h"
#include "base/status.h"
#include "common/system/process.h"

namespace weebill {

using os::kHugePageBytes;

/// NULL keeps the C library's allocator. Called once, before anything is allocated.
void install_allocator(const xnn_allocator* allocator);

/// A block aligned to a cache line, or NULL with the error sentence set. `purpose` completes "bytes for ...".
void* allocate(size_t bytes, const char* purpose);
void deallocate(void* block);

struct Destroy {
  template <class T>
  void operator()(T* object) const {
    object->~T();
    deallocate(object);
  }
};

template <class T>
using Owned = std::unique_ptr<T, Destroy>;

/// A default-constructed T, or NULL with the error sentence set.
template <class T>
Owned<T> make_owned(const char* purpose) {
  void* block = allocate(sizeof(T), purpose);
  return Owned<T>(block == nullptr ? nullptr : ::new (block) T());
}

/// An owned block of bytes, aligned to a cache line, that only grows.
class Buffer {
 public:
  /// Makes room for `bytes`. The contents are lost if it has to grow, and kept if growing fails.
  [[nodiscard]] Status reserve(CheckedSize bytes, const char* purpose);

  template <class T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(block_.get());
  }

  size_t capacity() const { return capacity_; }

 private:
  Owned<std::byte> block_;
  size_t capacity_ = 0;
};

}  // namespace weebill
