#pragma once

#include <atomic>
#include <thread>

#include "common/system/process.h"

namespace weebill {

/// For locks that are seldom contended. A std::mutex would make a C program link the C++ runtime, and a
/// forked child could find it held.
class SpinLock {
 public:
  void lock() {
    os::hold_off_forks();
    while (is_held_.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
  }
  void unlock() {
    is_held_.clear(std::memory_order_release);
    os::allow_forks();
  }

 private:
  std::atomic_flag is_held_;
};

}  // namespace weebill
