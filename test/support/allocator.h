// The allocator that tests give the library. It counts, fails on request, and hands out blocks full of NaN bytes.
#pragma once

#include <xnnpack.h>

#include <cstddef>
#include <functional>

namespace weebill::test {

extern const xnn_allocator kTestAllocator;

/// How many allocations have been asked for, and how many blocks are live.
size_t allocation_count();
size_t live_blocks();

/// Runs `scenario` with its first allocation failing, then its second, and so on until it gets through. The scenario
/// returns its first failing status and deletes what it made. Each failure must be out_of_memory, say so, and leak
/// nothing.
void fail_each_allocation(const std::function<xnn_status()>& scenario);

}  // namespace weebill::test
