#include "base/checked_size.h"

#include <gtest/gtest.h>

#include "test/support/sizes.h"

namespace weebill {
namespace {

TEST(CheckedSize, ComputesExactly) { EXPECT_EQ((CheckedSize(2800) * 2800 * 300 + 5).value(), 2352000005U); }

TEST(CheckedSize, RemembersAnOverflow) {
  EXPECT_FALSE((CheckedSize(SIZE_MAX) + 2).fits());
  EXPECT_FALSE((CheckedSize(test::kHuge) * test::kHuge + 1).fits());
  EXPECT_FALSE((CheckedSize(1) + CheckedSize(SIZE_MAX) * 2 * 0).fits());
}

TEST(CheckedSize, StopsAtTheLargestPointerDistance) {
  EXPECT_TRUE(CheckedSize(PTRDIFF_MAX).fits());
  EXPECT_FALSE((CheckedSize(PTRDIFF_MAX) + 1).fits());
}

}  // namespace
}  // namespace weebill
