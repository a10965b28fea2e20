#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

#include "base/memory.h"

namespace weebill {

/// A std::shared_ptr on the library's allocator.
template <class T>
class Shared {
 public:
  Shared() = default;
  Shared(const Shared& other) : block_(other.block_) {
    if (block_ != nullptr) ++block_->owners;
  }
  Shared(Shared&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  Shared& operator=(Shared other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~Shared() {
    if (block_ != nullptr && --block_->owners == 0) Destroy()(block_);
  }

  /// Points at a new, default-constructed T, unless there is one already. `purpose` completes "bytes for ...".
  [[nodiscard]] Status ensure(const char* purpose) {
    if (block_ == nullptr) block_ = make_owned<Block>(purpose).release();
    return block_ != nullptr ? kSuccess : xnn_status_out_of_memory;
  }

  explicit operator bool() const { return block_ != nullptr; }
  T& operator*() const { return block_->object; }
  T* operator->() const { return &block_->object; }

 private:
  struct Block {
    T object;
    std::atomic<size_t> owners = 1;
  };

  Block* block_ = nullptr;
};

}  // namespace weebill
