#include "base/memory.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "base/arithmetic.h"
#include "test/support/allocator.h"
#include "test/support/operator.h"

namespace weebill::test {
namespace {

TEST(Buffer, IsAlignedAndOnlyGrows) {
  Buffer buffer;
  for (const size_t bytes : {0, 1, 100, 5000}) {
    ASSERT_SUCCESS(buffer.reserve(bytes, "a test"));
    ASSERT_NE(buffer.data(), nullptr);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(buffer.data()) % kCacheLineBytes, 0U);
    std::fill_n(buffer.data<char>(), bytes, 'x');
    EXPECT_EQ(live_blocks(), 1U);
  }
  const size_t allocations = allocation_count();
  ASSERT_SUCCESS(buffer.reserve(5000, "a test"));
  ASSERT_SUCCESS(buffer.reserve(10, "a test"));
  EXPECT_EQ(allocation_count(), allocations);
}

TEST(Buffer, KeepsItsContentsWhenItCannotGrow) {
  Buffer buffer;
  ASSERT_SUCCESS(buffer.reserve(1, "weights"));
  *buffer.data<char>() = 'x';
  EXPECT_TRUE(refused(buffer.reserve(CheckedSize(SIZE_MAX) * 2, "weights"), "the size of weights overflows"));
  EXPECT_TRUE(refused(buffer.reserve(PTRDIFF_MAX, "weights"),
                      "could not allocate " + std::to_string(PTRDIFF_MAX) + " bytes for weights",
                      xnn_status_out_of_memory));
  EXPECT_EQ(*buffer.data<char>(), 'x');
}

TEST(Owned, DestroysAndFreesItsObject) {
  fail_each_allocation([] {
    const Owned<Buffer> buffer = make_owned<Buffer>("a buffer");
    return buffer == nullptr ? xnn_status_out_of_memory : buffer->reserve(10, "its contents");
  });
}

}  // namespace
}  // namespace weebill::test
