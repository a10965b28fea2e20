#include "test/support/allocator.h"
#include "test/support/operator.h"
#include "test/support/pooling_case.h"
#include "test/support/sizes.h"

namespace weebill::test {
namespace {

constexpr Library kOurs = Library::kWeebill;
using enum PoolingKind;

void check_on(xnn_operator_t op, const PoolingCase& c, const PoolingValues& input, const PoolingValues& expected,
              bool threaded = false) {
  SCOPED_TRACE(c.describe());
  PoolingCase::Plan plan;
  ASSERT_SUCCESS(c.reshape(kOurs, op, plan));
  ASSERT_TRUE(plan.height == c.output_height() && plan.width == c.output_width() && plan.workspace_size == 0);
  const PoolingTensorSet set = c.tensors(input, c.batch.width % 2 == 0 ? Edge::kEnd : Edge::kBegin);
  ASSERT_SUCCESS(c.setup(kOurs, op, nullptr, set.input.data(), set.output.data(), set.index.data<uint32_t>()));
  if (threaded && c.kind == kArgmax) {
    ASSERT_TRUE(runs_alike_on_any_threads(op, set.index.bytes()));
    std::ranges::fill(set.output.bytes(), std::byte{0});
  }
  ASSERT_TRUE(threaded ? runs_alike_on_any_threads(op, set.output.bytes()) : succeeded(xnn_run_operator(op, nullptr)));
  ASSERT_TRUE(c.holds(set, expected));
}

void check(const PoolingCase& c, const PoolingValues& input, const PoolingValues& expected, bool threaded = false) {
  ScopedOperator op;
  ASSERT_SUCCESS(c.create(kOurs, op.out()));
  check_on(op, c, input, expected, threaded);
}

TEST(Pooling, MatchesPlainLoopsAsShapesChange) {
  Random random(1);
  for (size_t i = 0; i < 30 * kPoolingKinds && !HasFailure(); ++i) {
    PoolingCase c = PoolingCase::draw(random, static_cast<PoolingKind>(i % kPoolingKinds));
    ScopedOperator op;
    ASSERT_SUCCESS(c.create(kOurs, op.out()));
    for (const size_t batch_size : {c.batch.size, size_t{0}, size_t{1}}) {
      c.batch.size = batch_size;
      const PoolingValues input = c.draw_input(random);
      check_on(op, c, input, c.expected(input));
      ++c.batch.width;
    }
  }
}

TEST(Pooling, IsCutAmongThreadsByRowOrByChannel) {
  Random random(2);
  const PoolingCase cases[] = {
      {kMaxF32, {1, 1, 1, 1, 3, 3, 2, 2}, {3, 21, 30, 40, 40, 41}},
      {kAverageF16, {0, 0, 0, 0, 7, 7}, {1, 7, 7, 3000, 3001, 3000}},
      {kArgmax, {1, 0, 0, 1, 2, 2}, {3, 21, 31, 40, 40, 40}},
      {kArgmax, {0, 0, 0, 0, 2, 2}, {1, 2, 40, 900, 900, 900}},
      {kUnpool, {3, 1, 2, 0, 2, 2}, {3, 11, 15, 40, 40, 42}},
      {kUnpool, {0, 0, 0, 0, 2, 2}, {1, 1, 20, 900, 900, 900}},
  };
  for (const PoolingCase& c : cases) {
    const PoolingValues input = c.draw_input(random);
    check(c, input, c.expected(input), true);
  }
}

TEST(Pooling, NanComesThroughFromEveryCornerAndTheClamp) {
  for (const PoolingKind kind : {kMaxF32, kMaxF16, kAverageF32, kAverageF16, kArgmax}) {
    for (size_t corner = 0; corner < 4; ++corner) {
      PoolingValues input = {{1, 2, 3, 4}};
      input.values[corner] = NAN;
      const auto tap = static_cast<double>(corner % 2 * 2 + (corner >> 1));
      check({kind, {0, 0, 0, 0, 2, 2}, {1, 2, 2, 1, 1, 1}, 0, 0, 6}, input, {{NAN}, {tap}});
    }
  }
}

TEST(Pooling, TreatsPaddingAsEachTypeShould) {
  const Window padded_after = {0, 1, 1, 0, 2, 2};
  const ImageBatch square = {1, 2, 2, 1, 1, 1};
  check({kAverageF32, padded_after, square}, {{1, 1, 1, 1}}, {{1, 1, 1, 1}});
  check({kAverageQu8, padded_after, square, 0, 0, 255}, {{100, 100, 100, 100}}, {{100, 50, 50, 25}});
  check({kMaxF32, padded_after, square}, {{-1, -2, -3, -4}}, {{-1, -2, -3, -4}});
  // The outer windows hold only padding.
  check({kAverageF32, {0, 2, 0, 2, 1, 2, 1, 2}, {1, 1, 2, 1, 1, 1}}, {{3, 5}}, {{0, 4, 0}});
  check({kMaxF32, {0, 2, 0, 2, 1, 2, 1, 2}, {1, 1, 2, 1, 1, 1}}, {{-3, -5}}, {{-3, -3, -5}});
}

TEST(Pooling, SkipsPixelsBetweenWindows) {
  for (const uint32_t flags : {0, XNN_FLAG_TENSORFLOW_SAME_PADDING}) {
    for (const PoolingKind kind : {kMaxF32, kAverageF32}) {
      check({kind, {0, 0, 0, 0, 1, 2, 1, 4}, {1, 1, 7, 1, 1, 1}, flags}, {{1, 1, NAN, NAN, 2, 2, NAN}}, {{1, 2}});
    }
  }
}

TEST(Pooling, TakesEqualBoundsAndUnusualScales) {
  const Window pair = {0, 0, 0, 0, 1, 2, 1, 2};
  const ImageBatch row = {1, 1, 4, 1, 1, 1};
  const PoolingValues input = {{10, 11, 10, 10}};
  check({kAverageF16, pair, row, 0, 0.5, 0.5}, input, {{0.5, 0.5}});
  check({kAverageQu8, pair, row, 0, 0, 255, 10, 300, 5, 1}, input, {{155, 5}});
  check({kAverageQu8, pair, row, 0, 0, 255, 10, 1e-12F, 5, 1}, input, {{5, 5}});
  check({kAverageQu8, pair, row, 0, 0, 255, 10, 1e30F, 5, 1e-30F}, input, {{255, 5}});
}

TEST(Pooling, UnpoolsByColumnMajorIndexAndDropsOnePastTheWindow) {
  check({kUnpool, {0, 0, 0, 0, 2, 2}, {1, 1, 3, 1, 1, 1}}, {{7, 8, 9}, {1, 2, 4000000000}},
        {{0, 0, 0, 8, 0, 0, 7, 0, 0, 0, 0, 0}});
}

TEST(Pooling, ReachesPast32Bits) {
  if (sizeof(size_t) == sizeof(uint32_t)) GTEST_SKIP() << "No tensor is that large";
  const PoolingCase c = {kMaxF32, {0, 0, 0, 0, 2, 2, 2798, 2798}, {1, 2800, 2800, 300, 300, 300}};
  const Guarded<float> input(size_t{2800} * 2800 * 300);
  const Guarded<float> output(size_t{4} * 300);
  input.back() = 5;
  ScopedOperator op;
  PoolingCase::Plan plan;
  ASSERT_SUCCESS(c.prepare(kOurs, op.out(), plan));
  ASSERT_SUCCESS(c.setup(kOurs, op, nullptr, input.data(), output.data(), nullptr));
  ASSERT_SUCCESS(xnn_run_operator(op, nullptr));
  EXPECT_EQ(output.back(), 5);
}

void expect_refusal(const PoolingCase& c, Refusal refusal) {
  PoolingCase::Plan plan;
  EXPECT_TRUE(refused(c.prepare(kOurs, ScopedOperator().out(), plan), refusal.phrase, refusal.status)) << c.describe();
  EXPECT_EQ(plan.height, 0U);
}

TEST(Pooling, NamesBadArguments) {
  Random random(3);
  for (size_t i = 0; i < 40 * kPoolingKinds; ++i) {
    PoolingCase c = PoolingCase::draw(random, static_cast<PoolingKind>(i % kPoolingKinds));
    const Refusal refusal = c.spoil(random);
    expect_refusal(c, refusal);
  }
  const Window square = {0, 0, 0, 0, 2, 2};
  const ImageBatch image = {1, 16, 16, 1, 1, 1};
  expect_refusal({kMaxF32, {0, 0, 0, 0, 3, 3, 1, 1, 9, 9}, image}, {"doesn't fit"});
  expect_refusal({kArgmax, {0, 0, 0, 0, 2, 17}, image}, {"doesn't fit"});
  expect_refusal({kUnpool, {16, 0, 16, 0, 2, 2}, image}, {"takes the whole output"});
  expect_refusal({kAverageF32, square, {1, kHuge, kHuge, 1, 1, 1}}, {"overflows"});
  expect_refusal({kUnpool, square, {1, SIZE_MAX, 1, 1, 1, 1}}, {"overflows"});
  expect_refusal({kAverageQu8, square, image, 0, 0, 255, 0, 0}, {"input_scale is 0"});
  expect_refusal({kAverageQu8, {0, 0, 0, 0, 4096, 4096}, image, 0, 0, 255},
                 {"the window is 4096x4096", xnn_status_unsupported_parameter});
}

TEST(Pooling, RefusesNullAndSurvivesFailedAllocations) {
  Random random(4);
  for (size_t kind = 0; kind < kPoolingKinds; ++kind) {
    const PoolingCase c = PoolingCase::draw(random, static_cast<PoolingKind>(kind));
    PoolingCase::Plan plan;
    fail_each_allocation([&] { return c.prepare(kOurs, ScopedOperator().out(), plan); });
    ScopedOperator op;
    uint32_t tensor = 0;
    ASSERT_SUCCESS(c.prepare(kOurs, op.out(), plan));
    EXPECT_TRUE(refused(c.setup(kOurs, op, nullptr, nullptr, &tensor, &tensor), "input is NULL"));
    EXPECT_TRUE(refused(c.setup(kOurs, op, nullptr, &tensor, nullptr, &tensor), "output is NULL"));
    EXPECT_TRUE(!c.has_index() || refused(c.setup(kOurs, op, nullptr, &tensor, &tensor, nullptr), "index is NULL"));
  }
}

}  // namespace
}  // namespace weebill::test
