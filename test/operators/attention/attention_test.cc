#include "test/support/allocator.h"
#include "test/support/batch_case.h"
#include "test/support/operator.h"
#include "test/support/sizes.h"

namespace weebill::test {
namespace {

constexpr Library kOurs = Library::kWeebill;

TEST(Attention, MatchesPlainLoopsAndSurvivesFailedAllocations) {
  Random random(1);
  for (uint64_t seed = 0; seed < 80; ++seed) {
    const AttentionCase c = AttentionCase::draw(random);
    ASSERT_TRUE(c.run(kOurs, seed).is_right()) << "case " << seed;
    if (seed < 4) fail_each_allocation([&] { return c.run(kOurs, seed).status; });
  }
}

TEST(Attention, GivesTheSameBitsOnAnyThreadsAsShapesChange) {
  ScopedOperator op;
  ASSERT_SUCCESS(
      xnn_create_scaled_dot_product_attention_nhtc_f32(xnn_attention_logits_cap_type_none, nullptr, 0, op.out()));
  for (const AttentionShape& shape : {AttentionShape{1, 3, 70, 1, 90, 16, 24},
                                      {0, 1, 1, 1, 1, 1, 1},
                                      {2, 3, 20, 3, 70, 16, 16},
                                      {1, 1, 2, 1, 20000, 3, 2}}) {
    EXPECT_TRUE((AttentionCase{false, shape}.run(kOurs, 1, true, op).is_right()));
  }
}

TEST(Attention, NamesBadArguments) {
  const auto status_of = [](const AttentionCase& c) { return c.run(kOurs, 1).status; };
  EXPECT_TRUE(refused(status_of({false, {1, 0, 1, 1, 1, 1, 1}}), "query_heads is 0"));
  EXPECT_TRUE(refused(status_of({false, {1, 1, 0, 1, 1, 1, 1}}), "query_tokens is 0"));
  EXPECT_TRUE(refused(status_of({false, {1, 4, 1, 2, 1, 1, 1}}), "key_value_heads is 2"));
  EXPECT_TRUE(refused(status_of({true, {1, 1, 1, 1, 0, 1, 1}}), "key_value_tokens is 0"));
  EXPECT_TRUE(refused(status_of({true, {1, 1, 1, 1, 1, 0, 1}}), "query_key_channels is 0"));
  EXPECT_TRUE(refused(status_of({true, {1, 1, 1, 1, 1, 1, 0}}), "value_channels is 0"));
  EXPECT_TRUE(refused(status_of({false, {1, 1, 1, 1, 256 * kHuge, 256 * kHuge, 1}}), "overflows"));
  EXPECT_TRUE(refused(status_of({false, {1, 1, 1, 1, 1, 1, 1}, true, -1}), "cap is -1"));
}

}  // namespace
}  // namespace weebill::test
