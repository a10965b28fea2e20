#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"

namespace weebill {

/// Threads that stay inside one job of the pool while their leader hands out many small ones. The leader waits only
/// for tasks that have been begun, never for a thread to arrive, so a pool with more threads than cores can't stall it.
class ParallelRegion {
 public:
  static constexpr size_t kMaxMembers = 64;
  using Call = void (*)(const void* task, size_t index, size_t member);

  explicit ParallelRegion(size_t members) : members_(members) {}

  /// Each thread but the leader calls this, and returns after dismiss(). Those beyond `members` only wait.
  void help();

  /// For the leader: makes the call for each index below `tasks`, which is less than 2^32.
  void run(size_t tasks, const void* task, Call call);
  bool has_run() const { return job_.load(std::memory_order_relaxed) != 0; }
  void dismiss() { job_.store(kDismissed, std::memory_order_relaxed); }
  bool is_dismissed() const { return job_.load(std::memory_order_relaxed) == kDismissed; }

 private:
  static constexpr uint64_t kDismissed = UINT64_MAX;

  /// The tasks that a member has yet to begin, as begin << 32 | end. It takes from the front, and others from the back.
  struct alignas(kCacheLineBytes) Share {
    std::atomic<uint64_t> range;
  };

  void work(size_t member);

  /// Counts the jobs. A member reads `task_` and `call_` only once it holds a task, which keeps them from changing.
  alignas(kCacheLineBytes) std::atomic<uint64_t> job_;
  const void* task_ = nullptr;
  Call call_ = nullptr;
  const size_t members_;
  /// The leader is member 0.
  std::atomic<size_t> arrived_ = 1;
  alignas(kCacheLineBytes) std::atomic<size_t> unfinished_;
  Share shares_[kMaxMembers];
};

}  // namespace weebill
