#include "microkernels/attention/rope.h"

#include "dispatch/families.h"
#include "test/support/pixels.h"
#include "test/support/rope_reference.h"
#include "test/support/variants.h"

namespace weebill::test {
namespace {

TEST(RopeKernel, MatchesPlainLoopsOnEveryRemainder) {
  Random random(1);
  constexpr size_t kHeads = 3;
  for (const PixelType type : {PixelType::kF32, PixelType::kF16}) {
    for (size_t channels = 2; channels <= 100; channels += 2) {
      const std::vector<double> values = random_values(random, type, kHeads * channels);
      const Pixels weights(type, 1, channels, channels, random.edge());
      weights.assign(random_values(random, type, channels));
      const std::vector<double> expected = rope_reference(values, weights.values(), kHeads, channels);
      for_each_variant(families::kRope, [&](const RopeKernels& kernels) {
        const Pixels input(type, kHeads, channels, channels, random.edge());
        const Pixels apart(type, kHeads, channels, channels, random.edge());
        input.assign(values);
        for (const Pixels* output : {&apart, &input}) {
          (type == PixelType::kF32 ? kernels.f32 : kernels.f16)(
              kHeads, channels / 2, input.data(),
              joined_weights(weights.data(), channels * (type == PixelType::kF32 ? 2 : 1)), output->data());
          ASSERT_TRUE(output->holds(expected, rounding_of(type))) << channels << " channels";
        }
      });
    }
  }
}

}  // namespace
}  // namespace weebill::test
