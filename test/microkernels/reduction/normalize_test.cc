#include "microkernels/reduction/normalize.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "dispatch/families.h"
#include "test/support/any_tensor.h"
#include "test/support/variants.h"

namespace weebill::test {
namespace {

TEST(NormalizeKernels, MatchPlainLoops) {
  Random random(1);
  for (size_t count = 1; count < 50000; count += count < 70 ? 1 : count) {
    const auto floats = [&] { return AnyTensor({xnn_datatype_fp32}, count, random.edge()); };
    const float low = random.pick({-1.0F, 20.0F});
    AnyTensor input = floats();
    input.randomize(random, low, low + 2);
    AnyTensor numbers = floats();
    numbers.randomize(random, -2, 2);
    const auto optional = [&] { return random.one_in(3) ? nullptr : at<float>(numbers.data()); };
    const Normalization n = {0.1F, !random.one_in(3), optional(), optional()};

    std::vector<double> exact = input.values();
    const double mean = n.centres ? std::accumulate(exact.begin(), exact.end(), 0.0) / count : 0;
    for (double& value : exact) value -= mean;
    const double deviation =
        std::sqrt(std::inner_product(exact.begin(), exact.end(), exact.begin(), 0.0) / count + n.epsilon);
    for (size_t i = 0; i < count; ++i)
      exact[i] =
          exact[i] / deviation * (n.scales != nullptr ? n.scales[i] : 1) + (n.shifts != nullptr ? n.shifts[i] : 0);
    for_each_variant(families::kNormalize, [&](const NormalizeKernels& kernels) {
      const AnyTensor output = floats();
      kernels.f32(count, at<float>(input.data()), at<float>(output.data()), n);
      // The mean is rounded at the size of the inputs.
      for (size_t i = 0; i < count; ++i)
        ASSERT_NEAR(at<float>(output.data())[i], exact[i], 2e-6 * (2 + std::abs(low))) << count;
    });
  }
}

}  // namespace
}  // namespace weebill::test
