#include <cmath>

#include "test/support/allocator.h"
#include "test/support/operator.h"
#include "test/support/resize_case.h"

namespace weebill::test {
namespace {

constexpr Library kOurs = Library::kWeebill;
using enum ResizeKind;

/// Beyond rounding, coordinates are off by up to an FP32 step, and a byte's two weights by 2^-12 each.
double tolerance_of(const ResizeCase& c) {
  const double coordinates = static_cast<double>(c.batch.height + c.batch.width) * 0x1p-22;
  return size_of(c.type()) == 1 ? 0.5 + 255 * (0x1p-11 + coordinates) : rounding_of(c.type()) + 2 * coordinates;
}

void check_on(xnn_operator_t op, const ResizeCase& c, const std::vector<double>& values,
              const std::vector<double>& expected, bool threaded = false) {
  SCOPED_TRACE(c.describe());
  const Edge edge = c.batch.width % 2 == 0 ? Edge::kEnd : Edge::kBegin;
  const Pixels input = c.input_tensor(values, edge);
  const Pixels output = c.output_tensor(edge);
  ASSERT_SUCCESS(c.reshape(kOurs, op));
  ASSERT_SUCCESS(c.setup(kOurs, op, input.data(), output.data()));
  ASSERT_TRUE(threaded ? runs_alike_on_any_threads(op, output.bytes()) : succeeded(xnn_run_operator(op, nullptr)));
  ASSERT_TRUE(output.holds(c.to_layout(expected), tolerance_of(c)));
}

void check(const ResizeCase& c, const std::vector<double>& values, const std::vector<double>& expected,
           bool threaded = false) {
  ScopedOperator op;
  ASSERT_SUCCESS(c.create(kOurs, op.out()));
  check_on(op, c, values, expected, threaded);
}

TEST(Resize, MatchesPlainLoopsAsShapesChange) {
  Random random(1);
  for (size_t i = 0; i < 30 * kResizeKinds && !HasFailure(); ++i) {
    ResizeCase c = ResizeCase::draw(random, static_cast<ResizeKind>(i % kResizeKinds));
    ScopedOperator op;
    ASSERT_SUCCESS(c.create(kOurs, op.out()));
    for (int shape = 0; shape < 3; ++shape) {
      c.batch = ResizeCase::draw(random, c.kind).batch;
      if (random.one_in(10)) c.batch.size = 0;
      const std::vector<double> values = c.draw_input(random);
      check_on(op, c, values, c.expected(values));
    }
  }
}

TEST(Resize, IsCutAmongThreads) {
  Random random(2);
  for (const ResizeKind kind : {kF32, kU8, kNchwF16}) {
    const ResizeCase c = {kind, {3, 10, 20, 9, 9, 10}, 29, 41};
    const std::vector<double> values = c.draw_input(random);
    check(c, values, c.expected(values), true);
  }
}

TEST(Resize, PlacesPixelsAsItsFlagsSay) {
  const ImageBatch pair = {1, 1, 2, 1, 1, 1};
  check({kF32, pair, 1, 4}, {0, 12}, {0, 3, 9, 12});
  check({kF32, pair, 1, 4, XNN_FLAG_ALIGN_CORNERS}, {0, 12}, {0, 4, 8, 12});
  check({kF32, pair, 1, 4, XNN_FLAG_TENSORFLOW_LEGACY_MODE}, {0, 12}, {0, 6, 12, 12});
}

TEST(Resize, SpreadsNanAndInfinityOnlyWhereTheyHaveWeight) {
  for (const ResizeKind kind : {kF32, kF16, kNchwF32}) {
    for (const double special : {NAN, INFINITY}) {
      const std::vector<double> expected = {1, special, special, special, 2};
      check({kind, {1, 1, 3, 1, 1, 1}, 1, 5, XNN_FLAG_ALIGN_CORNERS}, {1, special, 2}, expected);
      check({kind, {1, 3, 1, 1, 1, 1}, 5, 1, XNN_FLAG_ALIGN_CORNERS}, {1, special, 2}, expected);
    }
  }
}

TEST(Resize, ReachesPast32Bits) {
  if (sizeof(size_t) == sizeof(uint32_t)) GTEST_SKIP() << "No tensor is that large";
  const ResizeCase c = {kF32, {1, 2800, 2800, 300, 300, 300}, 2, 2, XNN_FLAG_ALIGN_CORNERS};
  const Guarded<float> input(size_t{2800} * 2800 * 300);
  const Guarded<float> output(size_t{4} * 300);
  input.back() = 5;
  ScopedOperator op;
  ASSERT_SUCCESS(c.prepare(kOurs, op.out()));
  ASSERT_SUCCESS(c.setup(kOurs, op, input.data(), output.data()));
  ASSERT_SUCCESS(xnn_run_operator(op, nullptr));
  EXPECT_EQ(output.back(), 5);
}

TEST(Resize, NamesBadArgumentsAndSurvivesFailedAllocations) {
  Random random(3);
  for (size_t i = 0; i < 15 * kResizeKinds; ++i) {
    ResizeCase c = ResizeCase::draw(random, static_cast<ResizeKind>(i % kResizeKinds));
    fail_each_allocation([&] { return c.prepare(kOurs, ScopedOperator().out()); });
    ScopedOperator op;
    float tensor = 0;
    ASSERT_SUCCESS(c.prepare(kOurs, op.out()));
    EXPECT_TRUE(refused(c.setup(kOurs, op, nullptr, &tensor), "input is NULL"));
    EXPECT_TRUE(refused(c.setup(kOurs, op, &tensor, nullptr), "output is NULL"));
    const Refusal refusal = c.spoil(random);
    ASSERT_TRUE(refused(c.prepare(kOurs, ScopedOperator().out()), refusal.phrase, refusal.status)) << c.describe();
  }
  const ResizeCase huge = {kU8, {SIZE_MAX / 16 + 1, 1, 1, 1, 1, 1}, 4, 4};
  EXPECT_TRUE(refused(huge.prepare(kOurs, ScopedOperator().out()), "the size of the output"));
}

}  // namespace
}  // namespace weebill::test
