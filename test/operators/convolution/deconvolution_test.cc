#include "test/support/gemm_case.h"
#include "test/support/operator.h"

namespace weebill::test {
namespace {

using enum GemmKind;

TEST(Deconvolution, MatchesPlainLoopsAsShapesAndAdjustmentsChange) { check_random_gemms(kDeconvolution, 30); }
TEST(Deconvolution, NamesBadArgumentsAndSurvivesFailedAllocations) { check_gemm_failures(kDeconvolution); }

TEST(Deconvolution, GivesTheSameBitsOnAnyThreads) {
  Random random(1);
  for (const GemmType* type : {&gemm_types::kF32, &gemm_types::kQd8F32Qc8w}) {
    check_gemm(random, {kDeconvolution, type, {{1, 1, 1, 1, 4, 4, 2, 2}, 1, 16, 20, 16, 20}, 2, 9, 13}, true);
  }
}

TEST(Deconvolution, IgnoresTheSameFlag) {
  Random random(2);
  check_gemm(random, {kDeconvolution,
                      &gemm_types::kF32,
                      {{1, 0, 0, 2, 3, 3, 2, 2}, 1, 2, 3, 2, 3},
                      1,
                      3,
                      4,
                      XNN_FLAG_TENSORFLOW_SAME_PADDING});
}

TEST(Deconvolution, RefusesAnOutputCroppedToNothing) {
  Random random(3);
  const GemmCase c{kDeconvolution, &gemm_types::kF32, {{2, 0, 1, 0, 3, 3, 2, 2}, 1, 1, 1, 1, 1}};
  EXPECT_TRUE(refused(c.prepare(Library::kWeebill, c.draw_weights(random), ScopedOperator().out()),
                      "the padding of 2 and 1 takes the whole output height of 3"));
}

}  // namespace
}  // namespace weebill::test
