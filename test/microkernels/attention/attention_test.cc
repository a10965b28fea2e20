#include "microkernels/attention/attention.h"

#include <cfloat>
#include <cmath>

#include "dispatch/families.h"
#include "test/support/pixels.h"
#include "test/support/variants.h"

namespace weebill::test {
namespace {

TEST(AttentionKernels, LoadAndStoreRowsOfEveryLength) {
  Random random(1);
  for (size_t i = 0; i < 140; ++i) {
    const size_t count = 1 + i / 2;
    const PixelType type = i % 2 == 0 ? PixelType::kF32 : PixelType::kF16;
    const bool has_scales = random.one_in(2);
    const std::vector<double> a = random_values(random, type, count);
    const std::vector<double> b = random_values(random, type, count);
    std::vector<double> products(count);
    std::vector<double> halves(count);
    for (size_t k = 0; k < count; ++k) halves[k] = (products[k] = a[k] * (has_scales ? b[k] : 1)) / 2;
    for_each_variant(families::kAttention, [&](const AttentionKernels& kernels) {
      const AttentionRowKernels& typed = type == PixelType::kF32 ? kernels.f32 : kernels.f16;
      const Pixels first(type, 1, count, count, random.edge());
      const Pixels second(type, 1, count, count, random.edge());
      const Pixels row(PixelType::kF32, 1, count, count, random.edge());
      first.assign(a);
      second.assign(b);
      typed.load(count, first.data(), has_scales ? second.data() : nullptr, 0.5F, row.data<float>());
      ASSERT_TRUE(row.holds(halves, 1e-7));
      typed.store(count, row.data<float>(), 2, first.data());
      ASSERT_TRUE(first.holds(products, rounding_of(type)));
    });
  }
}

void check_weights(Random& random, const AttentionKernels& kernels) {
  const size_t keys = random.between(1, 9);
  const size_t columns = kernels.lanes * random.between(1, 3);
  const float cap = random.pick({0.0F, 0.5F});
  const size_t mask_columns = random.pick({size_t{0}, size_t{1}, columns});
  const bool has_window = random.one_in(2);
  const std::vector<float> given = random.values<float>(keys * columns, -3, 3);
  const Guarded<float> logits(given);
  const Guarded<float> mask(random.values<float>(keys * mask_columns));
  const Guarded<int32_t> begins(random.values<int32_t>(columns, 0, 4));
  const Guarded<int32_t> ends(random.values<int32_t>(columns, 0, 9));
  const float old_top = random.pick({-FLT_MAX, 1.0F});
  const Guarded<float> tops(std::vector(columns, old_top));
  const Guarded<float> totals(std::vector(columns, 2.0F));
  const Guarded<float> factors(columns);
  kernels.weigh({keys, columns, logits.data(), cap, mask_columns == 0 ? nullptr : mask.data(), mask_columns == columns,
                 has_window ? begins.data() : nullptr, ends.data(), tops.data(), totals.data(), factors.data()});
  for (size_t column = 0; column < columns; ++column) {
    std::vector<double> masked(keys);
    for (size_t key = 0; key < keys; ++key) {
      const double logit = given[key * columns + column];
      masked[key] = (cap == 0 ? logit : cap * std::tanh(logit / cap)) +
                    (mask_columns == 0 ? 0 : mask[key * mask_columns + column % mask_columns]);
      if (has_window && (std::cmp_less(key, begins[column]) || std::cmp_greater_equal(key, ends[column])))
        masked[key] = -INFINITY;
    }
    const double top = std::max<double>(old_top, std::ranges::max(masked));
    double total = 2 * std::exp(old_top - top);
    for (size_t key = 0; key < keys; ++key) {
      total += std::exp(masked[key] - top);
      ASSERT_NEAR(logits[key * columns + column], std::exp(masked[key] - top), 1e-6);
    }
    ASSERT_NEAR(tops[column], top, 1e-6);
    ASSERT_NEAR(factors[column], std::exp(old_top - top), 1e-6);
    ASSERT_NEAR(totals[column], total, 1e-5);
  }
}

TEST(AttentionKernels, KeepARunningSoftmax) {
  Random random(1);
  for_each_variant(families::kAttention, [&](const AttentionKernels& kernels) {
    for (size_t trial = 0; trial < 100; ++trial) check_weights(random, kernels);
  });
}

}  // namespace
}  // namespace weebill::test
