#include "microkernels/gemm/unpacked.h"

#include "dispatch/families.h"
#include "test/support/random.h"
#include "test/support/variants.h"

namespace weebill::test {
namespace {

void check_product(Random& random, const UnpackedKernels& kernels, size_t columns, bool by_rows) {
  const size_t rows = random.between(1, 14);
  const size_t depth = random.between(0, 70);
  const bool has_a_columns = by_rows && random.one_in(2);
  const bool has_output_columns = !by_rows && random.one_in(2);
  const Guarded<float> a(random.values<float>(rows * depth), random.edge());
  const Guarded<float> b(random.values<float>(depth * columns), random.edge());
  const Guarded<float> factors(random.values<float>(columns), random.edge());
  const std::vector<float> old = random.values<float>(rows * columns);
  const Guarded<float> output(old, random.edge());
  const UnpackedProduct p{rows,
                          depth,
                          columns,
                          a.data(),
                          has_a_columns ? 1 : depth,
                          has_a_columns ? rows : 1,
                          b.data(),
                          by_rows ? columns : depth,
                          output.data(),
                          has_output_columns ? 1 : columns,
                          has_output_columns ? rows : 1,
                          by_rows && random.one_in(2),
                          random.one_in(2) ? factors.data() : nullptr,
                          {bits_as<uintptr_t>(b.data()), random.pick<size_t>({0, 100})}};
  (by_rows ? kernels.by_rows : kernels.by_columns)(p);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) {
      const size_t place = row * p.output_row_stride + column * p.output_column_stride;
      double sum = !p.accumulates ? 0 : old[place] * (p.factors != nullptr ? factors[column] : 1);
      for (size_t k = 0; k < depth; ++k)
        sum += double{a[row * p.a_row_stride + k * p.a_depth_stride]} *
               b[by_rows ? k * columns + column : column * depth + k];
      ASSERT_NEAR(output[place], sum, 1e-5) << rows << " × " << depth << " × " << columns;
    }
  }
}

TEST(UnpackedKernels, MatchPlainLoopsOnEveryRemainder) {
  Random random(1);
  for_each_variant(families::kUnpacked, [&](const UnpackedKernels& kernels) {
    for (size_t trial = 0; trial < 300; ++trial) check_product(random, kernels, trial / 2, trial % 2 == 0);
  });
}

}  // namespace
}  // namespace weebill::test
