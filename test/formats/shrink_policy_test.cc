#include "api/models/shrink_policy.h"

#include <gtest/gtest.h>

namespace weebill::test {
namespace {

constexpr size_t kHuge = size_t{1} << 28;

/// How often it shrinks in so many runs of that size.
size_t run(ShrinkPolicy& policy, size_t count, size_t bytes, bool shows_in_inputs = true) {
  size_t shrinks = 0;
  for (const size_t input_bytes = shows_in_inputs ? bytes / 10 : 8; count != 0; --count) {
    shrinks += policy.shrinks(input_bytes) ? 1 : 0;
    policy.note_run(input_bytes, bytes);
  }
  return shrinks;
}

TEST(ShrinkPolicy, ShrinksOnceAfterEachRareHugeRun) {
  ShrinkPolicy policy;
  for (size_t round = 0; round < 10; ++round) {
    EXPECT_EQ(run(policy, 1, kHuge), 0);
    EXPECT_EQ(run(policy, 17, 1000), 1);
    EXPECT_EQ(run(policy, 100, 1000), 0);
  }
}

TEST(ShrinkPolicy, ADecoderKeepsItsPromptsMemoryThroughAnAnswer) {
  ShrinkPolicy policy;
  policy.expect_turns();
  EXPECT_EQ(run(policy, 1, kHuge) + run(policy, 200, 1000), 0);
  EXPECT_EQ(run(policy, 100, 1000), 1);
}

TEST(ShrinkPolicy, SizesThatTakeTurnsSoonCostNothing) {
  for (const bool shows_in_inputs : {true, false}) {
    for (size_t small_runs = 1; small_runs < 16; ++small_runs) {
      ShrinkPolicy policy;
      for (size_t round = 0; round < 20; ++round) {
        size_t shrinks = run(policy, 1, kHuge, shows_in_inputs);
        shrinks += run(policy, small_runs, 1000, shows_in_inputs);
        EXPECT_TRUE(shrinks == 0 || round < 5) << small_runs;
      }
    }
  }
}

TEST(ShrinkPolicy, KeepsWhatIsLittleOrOfTheSameOrder) {
  for (const auto& [large, small] : {std::pair<size_t, size_t>{4'000'000, 1}, {kHuge, kHuge / 3}}) {
    ShrinkPolicy policy;
    run(policy, 1, large);
    EXPECT_EQ(run(policy, 100, small), 0);
  }
}

}  // namespace
}  // namespace weebill::test
