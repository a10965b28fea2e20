#include <gtest/gtest.h>

#include <cmath>
#include <utility>

#include "operators/convolution/convolution.h"
#include "test/support/guarded.h"
#include "test/support/operator.h"
#include "test/support/random.h"
#include "test/support/variants.h"

namespace weebill::test {
namespace {

/// To FP16's 11 bits, or to its smallest step, in one rounding. A detour through FP32 would round twice.
double round_to_half(double number) {
  if (number == 0) return number;
  const double step = std::ldexp(1.0, std::max(std::ilogb(number), -14) - 10);
  return std::nearbyint(number / step) * step;
}

/// A convolution along one line, whose window of `taps` is padded at the start. With one tap, it is a GEMM.
/// `sums_in_half` is for FP16 arithmetic, which also rounds each partial sum of a run of terms.
void check_line(Random& random, const GemmType& type, bool sums_in_half, size_t pixels, uint32_t taps, size_t channels,
                size_t columns) {
  const auto floats = [&](size_t count) {
    Guarded<float> numbers(count, random.edge());
    for (size_t index = 0; index < count; ++index)
      numbers[index] = (static_cast<float>(random.between(0, 2'000'000)) - 1e6F) / 1e6F;
    return numbers;
  };
  const size_t depth = taps * channels;
  const Guarded<float> input = floats(pixels * channels);
  const Guarded<float> filter = floats(columns * depth);
  const Guarded<float> bias = floats(columns);
  const Guarded<float> output(pixels * columns, random.edge());
  Convolution op;
  ASSERT_SUCCESS(op.create({{0, 0, 0, taps - 1, 1, taps}, 1, channels, columns, channels, columns},
                           float_arguments(type, filter.data(), bias.data(), -1, INFINITY, 0, nullptr), nullptr));
  ASSERT_SUCCESS(op.reshape(1, 1, pixels, nullptr, nullptr));
  ASSERT_SUCCESS(op.setup(input.data(), output.data(), nullptr));
  op.run(Threads(nullptr));

  const bool is_half = type.weights == Element::kHalf;
  const auto rounded = [&](float number) -> double {
    return is_half ? to_float(to_half(number)) : to_float(to_bfloat16(number));
  };
  constexpr size_t kRunTerms = 64;
  for (size_t index = 0; index < output.size(); ++index) {
    const size_t column = index % columns;
    double sum = bias[column];
    double run = 0;
    for (size_t k = 0; k < depth; ++k) {
      const size_t source = index / columns * channels + k - (taps - 1) * channels;
      if (k % kRunTerms == 0) sum += std::exchange(run, 0);
      if (source < input.size()) run += rounded(input[source]) * rounded(filter[column * depth + k]);
      if (sums_in_half) run = round_to_half(run);
    }
    ASSERT_NEAR(output[index], std::max(sum + run, -1.0), 2e-5 * std::sqrt(depth))
        << pixels << " x " << depth << " x " << columns;
  }
}

TEST(NarrowGemmKernels, MatchPlainLoopsOnRoundedNumbers) {
  Random random(1);
  for (GemmType type : {gemm_types::kF32AsBf16, gemm_types::kF32AsF16}) {
    const GemmKernels* const scalar = type.kernels->variants.back().table;
    for_each_variant(*type.kernels, [&](const GemmKernels& kernels) {
      const bool sums_in_half = type.weights == Element::kHalf && &kernels != scalar;
      const OnlyTable only(kernels);
      type.kernels = only.family();
      for (size_t round = 0; round < 150; ++round)
        check_line(random, type, sums_in_half, 1 + round % 19, random.pick({1U, 3U}), random.between(1, 40),
                   random.between(1, 70));
      check_line(random, type, sums_in_half, 14, 3, 1001, 19);  // Its depth is taken in pieces.
    });
  }
}

TEST(BFloat16, RoundsToNearestEvenAndKeepsNaN) {
  const auto rounded = [](float number) { return to_float(to_bfloat16(number)); };
  EXPECT_EQ(rounded(1 + 0x1p-8F), 1);
  EXPECT_EQ(rounded(1 + 0x3p-8F), 1 + 0x1p-6F);
  EXPECT_EQ(rounded(-3.4e38F), -INFINITY);
  EXPECT_TRUE(std::isnan(rounded(bits_as<float>(0x7F800001))));
}

}  // namespace
}  // namespace weebill::test
