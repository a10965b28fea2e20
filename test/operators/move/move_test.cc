#include <array>

#include "test/support/allocator.h"
#include "test/support/move_case.h"
#include "test/support/operator.h"
#include "test/support/sizes.h"

namespace weebill::test {
namespace {

constexpr Library kOurs = Library::kWeebill;
using enum MoveKind;

/// Reshapes `op`, runs it on exact-size buffers, and does the same through the one-shot form.
void check_on(xnn_operator_t op, const MoveCase& c, Random& random, bool threaded) {
  SCOPED_TRACE(c.describe());
  const Guarded<uint8_t> input(random.values<uint8_t>(c.input_bytes()), random.edge());
  const std::vector<uint8_t> expected = c.expected(input.data());
  const Guarded<uint8_t> output(expected.size(), random.edge());
  std::vector<size_t> size;
  ASSERT_SUCCESS(c.reshape(kOurs, op, &size));
  ASSERT_TRUE(size == c.expected_size());
  ASSERT_SUCCESS(c.setup(kOurs, op, input.empty() ? nullptr : input.data(), output.data()));
  ASSERT_TRUE(threaded ? runs_alike_on_any_threads(op, output.bytes()) : succeeded(xnn_run_operator(op, nullptr)));
  ASSERT_TRUE(output.to_vector() == expected);
  if (!c.has_one_shot()) return;
  std::ranges::fill(output, 0);
  ASSERT_SUCCESS(c.run_once(kOurs, input.data(), output.data(), nullptr));
  ASSERT_TRUE(output.to_vector() == expected);
}

void check(const MoveCase& c, Random& random, bool threaded = false) {
  ScopedOperator op;
  ASSERT_SUCCESS(c.create(kOurs, op.out()));
  check_on(op, c, random, threaded);
}

TEST(Move, MatchesPlainLoops) {
  Random random(1);
  for (size_t i = 0; i < 120 * kMoveKinds && !HasFailure(); ++i) {
    check(MoveCase::draw(random, static_cast<MoveKind>(i % kMoveKinds)), random);
  }
}

TEST(Move, IsCutAmongThreadsAlongAnyAxis) {
  Random random(2);
  const MoveCase cases[] = {
      {kCopy, 4, {1, 70001}, {70001, 70001}},
      {kCopy, 4, {3, 20001}, {20002, 20005}},
      {kShuffle, 4, {501, 2, 58}, {116, 120}},
      {kTranspose, 1, {517, 403}, {1, 0}},
      {kTranspose, 4, {20011, 3}, {1, 0}},
      {kTranspose, 4, {3, 20011}, {1, 0}},
      {kTranspose, 8, {5, 6, 4, 7, 5, 6}, {5, 3, 1, 4, 0, 2}},
      {kSlice, 4, {40, 50, 60}, {1, 2, 3}, {38, 47, 55}},
      {kPad, 4, {2, 37, 41, 16}, {1, 1, 2, 0}, {0, 2, 1, 0}},
      {kPad, 4, {7, 5000}, {2, 0}, {3, 0}},
      {kNchwDepthToSpace, 4, {1, 61, 67, 12}, {2}},
  };
  for (const MoveCase& c : cases) check(c, random, true);
}

TEST(Move, TakesNewShapes) {
  Random random(3);
  for (const MoveKind kind : {kCopy, kTranspose, kSlice, kPad}) {
    MoveCase c = MoveCase::draw(random, kind);
    const size_t element_bytes = c.element_bytes;
    ScopedOperator op;
    ASSERT_SUCCESS(c.create(kOurs, op.out()));
    for (int i = 0; i < 20; ++i) {
      c = MoveCase::draw(random, kind);
      c.element_bytes = element_bytes;
      check_on(op, c, random, false);
    }
  }
}

TEST(Move, RunsOnEmptyTensorsAndScalars) {
  Random random(4);
  const MoveCase cases[] = {
      {kCopy, 4, {0, 3}, {3, 3}},
      {kCopy, 4, {3, 0}, {0, 0}},
      {kShuffle, 1, {0, 2, 2}, {4, 4}},
      {kTranspose, 2, {4, 0, 3}, {2, 0, 1}},
      {kSlice, 4, {0, 5}, {0, 1}, {0, 2}},
      {kPad, 2, {0, 3}, {0, 1}, {0, 1}},
      {kPad, 2, {0, 3}, {1, 1}, {2, 1}},
      {kPad, 4, {3, 0}, {1, 1}, {0, 1}},
      {kPad, 4, {}, {}, {}},
      {kDepthToSpace, 1, {0, 2, 2, 4}, {2}},
      {kSpaceToDepth, 1, {0, 2, 2, 4}, {2}},
  };
  for (const MoveCase& c : cases) check(c, random);
}

TEST(Move, SliceOfSizeZeroTakesTheRestOfItsAxis) {
  const size_t shape[] = {2, 3};
  const size_t offsets[] = {0, 1};
  const size_t sizes[] = {0, 0};
  const uint32_t input[] = {1, 2, 3, 4, 5, 6};
  std::array<uint32_t, 4> output{};
  ASSERT_SUCCESS(xnn_run_slice_nd_x32(2, shape, offsets, sizes, input, output.data(), 0, nullptr));
  EXPECT_TRUE(output == (std::array<uint32_t, 4>{2, 3, 5, 6}));
}

TEST(Move, CopiesInPlace) {
  Random random(5);
  for (const size_t count : {3, 50, 5000}) {
    const std::vector<uint32_t> values = random.values<uint32_t>(count);
    const Guarded<uint32_t> tensor(values);
    ASSERT_SUCCESS(xnn_run_copy_nc_x32(count, count, count, 1, tensor.data(), tensor.data(), 0, nullptr));
    EXPECT_TRUE(tensor.to_vector() == values);
  }
}

TEST(Move, ReachesPast32Bits) {
  if (sizeof(size_t) == sizeof(uint32_t)) GTEST_SKIP() << "No tensor is that large";
  const size_t shape[] = {2800, 2800, 300};
  const size_t offsets[] = {2798, 2799, 299};
  const size_t sizes[] = {2, 1, 1};
  const Guarded<uint32_t> input(shape[0] * shape[1] * shape[2]);
  input[input.size() - 1 - shape[1] * shape[2]] = 7;
  input.back() = 9;
  uint32_t output[2] = {};
  ASSERT_SUCCESS(xnn_run_slice_nd_x32(3, shape, offsets, sizes, input.data(), output, 0, nullptr));
  EXPECT_TRUE(output[0] == 7 && output[1] == 9);
}

TEST(Move, NamesBadArguments) {
  Random random(6);
  for (size_t i = 0; i < 30 * kMoveKinds; ++i) {
    MoveCase c = MoveCase::draw(random, static_cast<MoveKind>(i % kMoveKinds));
    const Refusal refusal = c.spoil(random);
    ScopedOperator op;
    ASSERT_TRUE(refused(c.plan(kOurs, op.out()), refusal.phrase, refusal.status)) << c.describe();
  }
}

TEST(Move, RefusesSizesThatOverflow) {
  const MoveCase cases[] = {
      {kCopy, 1, {kHuge, 1}, {1, kHuge}},
      {kShuffle, 1, {1, kHuge, kHuge}, {1, 1}},
      {kShuffle, 1, {kHuge, 2, 2}, {kHuge, 4}},
      {kTranspose, 1, {kHuge, kHuge}, {1, 0}},
      {kSlice, 1, {kHuge, kHuge}, {0, 0}, {1, 1}},
      {kPad, 1, {2}, {SIZE_MAX}, {0}},
      {kPad, 1, {1, 1}, {kHuge, 0}, {0, kHuge}},
      {kDepthToSpace, 1, {kHuge, kHuge, 1, 4}, {2}},
      {kSpaceToDepth, 1, {0, kHuge, kHuge, 1}, {2}},
  };
  for (const MoveCase& c : cases) {
    ScopedOperator op;
    EXPECT_TRUE(refused(c.plan(kOurs, op.out()), "overflows")) << c.describe();
  }
}

TEST(Move, RefusesNullAndSurvivesFailedAllocations) {
  Random random(7);
  for (size_t kind = 0; kind < kMoveKinds; ++kind) {
    const MoveCase c = MoveCase::draw(random, static_cast<MoveKind>(kind));
    fail_each_allocation([&] { return c.plan(kOurs, ScopedOperator().out()); });
    ScopedOperator op;
    char tensor = 0;
    ASSERT_SUCCESS(c.plan(kOurs, op.out()));
    EXPECT_TRUE(refused(c.setup(kOurs, op, nullptr, &tensor), "input is NULL"));
    EXPECT_TRUE(refused(c.setup(kOurs, op, &tensor, nullptr), "output is NULL"));
  }
  EXPECT_TRUE(refused(xnn_create_constant_pad_nd_x8(nullptr, 0, ScopedOperator().out()), "padding_value is NULL"));
  EXPECT_TRUE(refused(xnn_run_transpose_nd_x8("", nullptr, 1, nullptr, nullptr, 0, nullptr), "input_shape is NULL"));
}

}  // namespace
}  // namespace weebill::test
