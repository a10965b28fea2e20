#include "test/support/allocator.h"
#include "test/support/batch_case.h"
#include "test/support/gemm_case.h"
#include "test/support/operator.h"
#include "test/support/sizes.h"

namespace weebill::test {
namespace {

constexpr Library kOurs = Library::kWeebill;
constexpr GemmKind kDynamic = GemmKind::kDynamicFullyConnected;
using gemm_types::kF32;

TEST(BatchMatrixMultiply, MatchesPlainLoopsAndSurvivesFailedAllocations) {
  Random random(1);
  for (uint64_t seed = 0; seed < 120; ++seed) {
    const MultiplyCase c = MultiplyCase::draw(random);
    ASSERT_TRUE(c.run(kOurs, seed).is_right()) << "case " << seed;
    if (seed < 10) fail_each_allocation([&] { return c.run(kOurs, seed).status; });
  }
}

TEST(BatchMatrixMultiply, TakesNewShapesAndEmptyOnes) {
  ScopedOperator op;
  ASSERT_SUCCESS(xnn_create_batch_matrix_multiply_nc_f32(0, op.out()));
  for (const MultiplyCase& c : {MultiplyCase{&kF32, false, {2}, {2}, 3, 4, 5},
                                {&kF32, false, {3, 1}, {1, 4}, 2, 40, 9},
                                {&kF32, false, {0, 2}, {1, 2}, 2, 3, 4},
                                {&kF32, false, {0}, {0}, 2, 3, 4},
                                {&kF32, false, {}, {}, 3, 4, 5}}) {
    EXPECT_TRUE(c.run(kOurs, 1, false, op).is_right());
  }
}

TEST(BatchMatrixMultiply, GivesTheSameBitsOnAnyThreads) {
  for (const MultiplyCase& c : {MultiplyCase{&kF32, false, {7}, {7}, 20, 32, 50},
                                {&kF32, false, {1}, {1}, 200, 32, 50, XNN_FLAG_TRANSPOSE_B},
                                {&gemm_types::kF16, false, {2, 1}, {2, 1}, 2, 200, 300},
                                {&kF32, false, {3, 2}, {1, 2}, 20, 32, 50},
                                {&gemm_types::kQd8F32Qc8w, true, {2, 3}, {2, 1}, 30, 64, 50}}) {
    EXPECT_TRUE(c.run(kOurs, 1, true).is_right());
  }
}

TEST(BatchMatrixMultiply, NamesBadArguments) {
  const auto status_of = [](const MultiplyCase& c) { return c.run(kOurs, 1).status; };
  EXPECT_TRUE(refused(status_of({&kF32, false, {}, {}, 0, 1, 1}), "m is 0"));
  EXPECT_TRUE(refused(status_of({&kF32, false, {}, {}, 1, 1, 1, 0, 0}), "k is 0"));
  EXPECT_TRUE(refused(status_of({&kF32, false, {}, {}, 1, 1, 1, 0, 1, 0}), "n is 0"));
  EXPECT_TRUE(refused(status_of({&kF32, false, {2}, {3}, 1, 1, 1}), "batch_dims_a[0] is 2 and batch_dims_b[0] is 3"));
  EXPECT_TRUE(refused(status_of({&kF32, true, {2}, {2}, 1, 4, 1, 0, 5}), "k 5"));
  EXPECT_TRUE(refused(status_of({&kF32, false, {256 * kHuge}, {1}, 256 * kHuge, 1, 1}), "overflows"));
  const std::vector<size_t> seven(7, 1);
  EXPECT_TRUE(refused(status_of({&kF32, false, seven, seven, 1, 1, 1}), "num_batch_dims is 7",
                      xnn_status_unsupported_parameter));
}

TEST(DynamicFullyConnected, MatchesPlainLoopsAsShapesChange) { check_random_gemms(kDynamic, 30); }
TEST(DynamicFullyConnected, NamesBadArgumentsAndSurvivesFailedAllocations) { check_gemm_failures(kDynamic); }

TEST(DynamicFullyConnected, ReadsItsWeightsInEveryRun) {
  const float input = 3;
  float weight = 0;
  float output = 0;
  ScopedOperator op;
  ASSERT_SUCCESS(xnn_create_dynamic_fully_connected_nc_f32(-INFINITY, INFINITY, 0, op.out()));
  ASSERT_SUCCESS(xnn_reshape_dynamic_fully_connected_nc_f32(op, 1, 1, 1, 1, 1, nullptr, nullptr, nullptr));
  ASSERT_SUCCESS(xnn_setup_dynamic_fully_connected_nc_f32(op, nullptr, &input, &weight, &weight, &output));
  for (const float value : {1.0F, 2.0F}) {
    weight = value;
    ASSERT_SUCCESS(xnn_run_operator(op, nullptr));
    EXPECT_EQ(output, 4 * value);
  }
}

}  // namespace
}  // namespace weebill::test
