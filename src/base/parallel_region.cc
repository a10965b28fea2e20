#include "base/parallel_region.h"

#include <thread>

#include "base/float_mode.h"

namespace weebill {
namespace {

constexpr uint64_t kOneBegin = uint64_t{1} << 32;

/// Spins for some microseconds, then offers the core to whichever thread is being waited for.
template <class Condition>
void wait_until(Condition condition) {
  constexpr size_t kSpins = 400;
  for (size_t spins = 0; !condition(); ++spins) {
    if (spins >= kSpins) std::this_thread::yield();
#if defined(__x86_64__)
    asm volatile("pause");
#elif defined(__aarch64__) || defined(__arm__)
    asm volatile("isb");
#endif
  }
}

}  // namespace

void ParallelRegion::help() {
  const size_t member = arrived_.fetch_add(1, std::memory_order_relaxed);
  if (member >= members_) return wait_until([&] { return is_dismissed(); });
  for (uint64_t seen = 0;; work(member)) {
    wait_until([&] { return job_.load(std::memory_order_relaxed) != seen; });
    seen = job_.load(std::memory_order_acquire);
    if (seen == kDismissed) return;
  }
}

void ParallelRegion::run(size_t tasks, const void* task, Call call) {
  task_ = task;
  call_ = call;
  unfinished_.store(tasks, std::memory_order_relaxed);
  for (size_t member = 0; member < members_; ++member) {
    const Range share = even_part(tasks, members_, member);
    shares_[member].range.store(share.begin * kOneBegin + share.end, std::memory_order_release);
  }
  job_.fetch_add(1, std::memory_order_release);
  work(0);
  wait_until([&] { return unfinished_.load(std::memory_order_acquire) == 0; });
}

void ParallelRegion::work(size_t member) {
  const KernelFloatMode mode;
  for (size_t distance = 0; distance < members_; ++distance) {
    std::atomic<uint64_t>& share = shares_[(member + distance) % members_].range;
    size_t finished = 0;
    for (uint64_t range = share.load(std::memory_order_relaxed); range / kOneBegin < range % kOneBegin;) {
      const uint64_t rest = distance == 0 ? range + kOneBegin : range - 1;
      if (!share.compare_exchange_weak(range, rest, std::memory_order_acquire, std::memory_order_relaxed)) continue;
      call_(task_, distance == 0 ? range / kOneBegin : rest % kOneBegin, member);
      ++finished;
      range = rest;
    }
    if (finished != 0) unfinished_.fetch_sub(finished, std::memory_order_release);
  }
}

}  // namespace weebill
