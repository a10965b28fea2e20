#pragma once

#include <cstdint>
#include <ctime>

namespace weebill {

/// From some fixed moment. std::chrono would make a C program link the C++ runtime.
inline uint64_t nanoseconds_now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
}

}  // namespace weebill
