#include "test/support/gemm_case.h"
#include "test/support/operator.h"

namespace weebill::test {
namespace {

constexpr Library kOurs = Library::kWeebill;
using enum GemmKind;

TEST(FullyConnected, MatchesPlainLoopsAsShapesChange) { check_random_gemms(kFullyConnected, 20); }
TEST(FullyConnected, NamesBadArgumentsAndSurvivesFailedAllocations) { check_gemm_failures(kFullyConnected); }

TEST(FullyConnected, GivesTheSameBitsOnAnyThreads) {
  Random random(1);
  for (const GemmType* type : types_of(kFullyConnected)) {
    check_gemm(random, GemmCase::matrix(type, random.pick({1, 5}), 320, 330), true);
    check_gemm(random, GemmCase::matrix(type, 301, 32, 37), true);
  }
}

TEST(FullyConnected, TakesALongDepthInPieces) {
  Random random(2);
  for (const GemmType* type : types_of(kFullyConnected)) {
    const size_t depth = type->is_staged() ? 3008 : 17001;
    check_gemm(random, GemmCase::matrix(type, 13, depth, type->is_staged() ? 35 : 17));
  }
  check_gemm(random, GemmCase::matrix(&gemm_types::kQu8, 70, 2801, 90), true);
  check_gemm(random, GemmCase::matrix(&gemm_types::kQd8F32Qb4w, 1, 33024, 3));
}

TEST(FullyConnected, SumsFullBytesWithoutSaturating) {
  const int8_t bytes[] = {127, 127};
  const float one = 1;
  const xnn_quantization_params quantization{-128, 1};
  float output = 0;
  ScopedOperator op;
  ASSERT_SUCCESS(xnn_create_fully_connected_nc_qd8_f32_qc8w(2, 1, 2, 1, &one, bytes, nullptr, -INFINITY, INFINITY, 0,
                                                            nullptr, nullptr, op.out()));
  ASSERT_SUCCESS(xnn_reshape_fully_connected_nc_qd8_f32_qc8w(op, 1, nullptr));
  EXPECT_TRUE(refused(xnn_setup_fully_connected_nc_qd8_f32_qc8w(op, bytes, &output, nullptr), "quantization_params"));
  ASSERT_SUCCESS(xnn_setup_fully_connected_nc_qd8_f32_qc8w(op, bytes, &output, &quantization));
  ASSERT_SUCCESS(xnn_run_operator(op, nullptr));
  EXPECT_EQ(output, 64770);
}

TEST(FullyConnected, GivesTheBiasOfAChannelWhoseScaleIsZero) {
  const int8_t byte = 5;
  const float zero = 0;
  const float bias = 3;
  const xnn_quantization_params quantization{1, 1};
  float output = 0;
  ScopedOperator op;
  ASSERT_SUCCESS(xnn_create_fully_connected_nc_qd8_f32_qc8w(1, 1, 1, 1, &zero, &byte, &bias, -INFINITY, INFINITY, 0,
                                                            nullptr, nullptr, op.out()));
  ASSERT_SUCCESS(xnn_reshape_fully_connected_nc_qd8_f32_qc8w(op, 1, nullptr));
  ASSERT_SUCCESS(xnn_setup_fully_connected_nc_qd8_f32_qc8w(op, &byte, &output, &quantization));
  ASSERT_SUCCESS(xnn_run_operator(op, nullptr));
  EXPECT_EQ(output, 3);
}

TEST(FullyConnected, NamesABadBlockSizeOrScale) {
  Random random(3);
  const GemmCase c = GemmCase::matrix(&gemm_types::kQd8F32Qb4w, 1, 96, 2);
  Weights w = c.draw_weights(random);
  for (const size_t block : {0, 16, 64}) {
    w.arguments.block_size = block;
    EXPECT_TRUE(refused(c.create(kOurs, w, ScopedOperator().out()), "block_size is " + std::to_string(block)));
  }
  const uint16_t scales[] = {0x3F80, 0xBF80};
  w.arguments.block_size = 96;
  w.arguments.kernel_scale = scales;
  EXPECT_TRUE(refused(c.create(kOurs, w, ScopedOperator().out()), "kernel_scale[1] is -1"));
}

}  // namespace
}  // namespace weebill::test
