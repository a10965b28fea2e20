// Work that runs at the limits of the machine, in the instruction set that Weebill uses, to race against. Each kind is
// shared among the pool's threads. Call these after xnn_initialize.
#pragma once

#include <pthreadpool.h>

#include <cstddef>
#include <functional>

namespace weebill::bench {

/// The floating-point operations in one call of peak_arithmetic()'s result.
inline constexpr double kPeakFlops = 1 << 24;

/// Independent chains of fused multiply-adds, or of multiplies and adds in a set that can't fuse them.
std::function<void()> peak_arithmetic(pthreadpool_t pool);

/// Reads or copies a buffer of `bytes` with the widest loads, and does nothing else.
std::function<void()> plain_read(size_t bytes, pthreadpool_t pool);
std::function<void()> plain_copy(size_t bytes, pthreadpool_t pool);

}  // namespace weebill::bench
