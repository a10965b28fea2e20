#include "microkernels/attention/attention.h"

#include <cmath>

#include "dispatch/families.h"
#include "test/support/pixels.h"
#include "test/support/variants.h"

namespace weebill::test {
namespace {

TEST(AttentionKernels, MatchPlainLoopsOnEveryRemainder) {
  Random random(1);
  for (size_t i = 0; i < 140; ++i) {
    const size_t count = 1 + i / 2;
    const PixelType type = i % 2 == 0 ? PixelType::kF32 : PixelType::kF16;
    const float cap = random.pick({0.0F, 0.5F});
    const std::vector<double> a = random_values(random, type, count);
    const std::vector<double> b = random_values(random, type, count);
    std::vector<double> products;
    std::vector<double> weights;
    double total = 0;
    for (size_t k = 0; k < count; ++k) {
      products.push_back(a[k] * b[k]);
      total += weights.emplace_back(std::exp((cap == 0 ? products[k] : cap * std::tanh(products[k] / cap)) + b[k]));
    }
    for (double& weight : weights) weight /= total;
    for_each_variant(families::kAttention, [&](const AttentionKernels& kernels) {
      const AttentionRowKernels& typed = type == PixelType::kF32 ? kernels.f32 : kernels.f16;
      const Pixels first(type, 1, count, count, random.edge());
      const Pixels second(type, 1, count, count, random.edge());
      const Pixels row(PixelType::kF32, 1, count, count, random.edge());
      first.assign(a);
      second.assign(b);
      typed.scale_query(count, first.data(), second.data(), row.data<float>());
      ASSERT_TRUE(row.holds(products, 1e-7));
      typed.weigh(count, row.data<float>(), second.data(), cap);
      ASSERT_TRUE(row.holds(weights, 3e-7));
    });
  }
}

}  // namespace
}  // namespace weebill::test
