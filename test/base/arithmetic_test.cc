#include "base/arithmetic.h"

#include <gtest/gtest.h>

#include <cmath>

#include "common/half.h"

namespace weebill {
namespace {

static_assert(divide_up(0, 4) == 0 && divide_up(4, 4) == 1 && divide_up(5, 4) == 2);
static_assert(divide_up(SIZE_MAX, 2) == SIZE_MAX / 2 + 1);
static_assert(round_up(13, 6) == 18 && round_up(12, 6) == 12 && round_down(17, 6) == 12);
static_assert(subtract_or_zero(5, 3) == 2 && subtract_or_zero(3, 5) == 0);

TEST(EvenPart, CutsIntoAdjacentRangesOfNearlyOneSize) {
  for (const size_t count : {size_t{0}, size_t{1}, size_t{7}, size_t{24}, SIZE_MAX}) {
    for (size_t parts = 1; parts < 10; ++parts) {
      size_t next = 0;
      for (size_t index = 0; index < parts; ++index) {
        const Range part = even_part(count, parts, index);
        EXPECT_EQ(part.begin, next);
        EXPECT_LE(part.size() - count / parts, 1U);
        next = part.end;
      }
      EXPECT_EQ(next, count);
    }
  }
}

TEST(Half, RoundsToNearestEvenAndKeepsSpecialValues) {
  const struct {
    float value;
    float stored;
  } cases[] = {{2049, 2048}, {2051, 2052}, {65519, 65504}, {-65520, -INFINITY}, {0x1p-24F, 0x1p-24F}, {0x1p-25F, 0}};
  for (const auto& [value, stored] : cases) EXPECT_EQ(to_float(to_half(value)), stored);
  EXPECT_TRUE(std::isnan(to_float(to_half(NAN))));
  EXPECT_EQ(to_float(BFloat16{0xC0A0}), -5);
}

}  // namespace
}  // namespace weebill
