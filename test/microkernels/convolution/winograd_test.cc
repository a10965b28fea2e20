#include "microkernels/convolution/winograd.h"

#include <algorithm>

#include "dispatch/families.h"
#include "test/support/random.h"
#include "test/support/variants.h"

namespace weebill::test {
namespace {

template <class T>
std::vector<T*> rows_of(const Guarded<float>& square, size_t channels) {
  std::vector<T*> rows;
  for (size_t i = 0; i < square.size(); i += channels) rows.push_back(&square[i]);
  return rows;
}

/// Together the three transforms convolve each channel of a tile with its own filter.
void check(Random& random, const WinogradTransforms& transforms, size_t channels) {
  const size_t points = transforms.points();
  const size_t side = transforms.outputs;
  const std::vector<float> taps = random.values<float>(9 * channels);
  const Guarded<float> pixels(random.values<float>(points * channels), random.edge());
  const Guarded<float> bias(random.values<float>(channels), random.edge());
  const Guarded<float> planes(points * channels, random.edge());
  const Guarded<float> products(points * channels, random.edge());
  const Guarded<float> outputs(side * side * channels, random.edge());
  OutputStage stage{};
  stage.min = -1.5F;
  stage.max = 2;

  std::ranges::copy(taps, planes.begin());
  transforms.filter(channels, planes.data(), channels);
  transforms.input(channels, rows_of<const float>(pixels, channels).data(), products.data(), channels);
  for (size_t i = 0; i < products.size(); ++i) products[i] *= planes[i];
  ASSERT_TRUE(transforms.output(channels, products.data(), channels, bias.data(), stage,
                                rows_of<float>(outputs, channels).data()));

  for (size_t i = 0; i < outputs.size(); ++i) {
    const size_t c = i % channels;
    const size_t corner = i / channels / side * transforms.inputs() + i / channels % side;
    double sum = bias[c];
    for (size_t tap = 0; tap < 9; ++tap)
      sum +=
          double{taps[tap * channels + c]} * pixels[(corner + tap / 3 * transforms.inputs() + tap % 3) * channels + c];
    ASSERT_NEAR(outputs[i], std::clamp<double>(sum, stage.min, stage.max), 1e-5)
        << i << " of " << channels << " channels";
  }
  products[random.between(0, products.size() - 1)] = random.pick({NAN, INFINITY});
  EXPECT_FALSE(transforms.output(channels, products.data(), channels, bias.data(), stage,
                                 rows_of<float>(outputs, channels).data()));
}

TEST(WinogradKernel, MatchesPlainLoopsOnEveryRemainder) {
  for_each_variant(families::kWinograd, [](const WinogradKernels& kernels) {
    Random random(1);
    for (size_t channels = 1; channels <= 35; ++channels) {
      check(random, kernels.small, channels);
      check(random, kernels.large, channels);
    }
  });
}

}  // namespace
}  // namespace weebill::test
