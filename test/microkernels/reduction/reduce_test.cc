#include "microkernels/reduction/reduce.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "dispatch/families.h"
#include "test/support/any_tensor.h"
#include "test/support/variants.h"

namespace weebill::test {
namespace {

/// The values are multiples of 1/16, so every order of summing is exact.
void check_sums(Random& random, xnn_datatype datatype, Sums ReduceKernels::* of_type, size_t rows, size_t columns) {
  const size_t stride = columns + random.between(0, 2);
  AnyTensor input({datatype}, (rows - 1) * stride + columns, random.edge());
  const bool is_extreme = random.one_in(4);
  const double extreme = random.pick({127, 128, 255});
  for (size_t i = 0; i < input.size(); ++i) {
    input.set(i, (is_extreme ? extreme : random.integer(-128, 127)) / (input.encoding().is_quantized() ? 1 : 16));
  }
  constexpr double kEarlierTotal = 3;
  std::vector<double> row_sums(round_up(rows, kSumColumnGroup), kEarlierTotal);
  std::vector<double> column_sums(round_up(columns, kSumColumnGroup), kEarlierTotal);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) {
      row_sums[row] += input[row * stride + column];
      column_sums[column] += input[row * stride + column];
    }
  }
  for_each_variant(families::kReduce, [&](const ReduceKernels& kernels) {
    const auto gives = [&](SumKernel kernel, const std::vector<double>& exact) {
      const Guarded<double> totals(std::vector(exact.size(), kEarlierTotal));
      kernel(rows, columns, input.data(), stride, totals.data());
      return totals.to_vector() == exact;
    };
    const Sums sums = kernels.*of_type;
    if (sums.of_each_row == nullptr) return;
    ASSERT_TRUE(gives(sums.of_each_row, row_sums)) << rows << " x " << columns;
    ASSERT_TRUE(gives(sums.of_each_column, column_sums)) << rows << " x " << columns;
  });
}

void check_type(xnn_datatype datatype, Sums ReduceKernels::* of_type) {
  Random random(datatype);
  for (size_t columns = 1; columns <= 130; ++columns)
    check_sums(random, datatype, of_type, random.between(1, 9), columns);
  for (const size_t rows : {127, 128, 129, 255, 256, 257, 300, 600}) check_sums(random, datatype, of_type, rows, 83);
  for (const size_t columns : {2047, 2049, 8191, 8192, 8193, 20000}) check_sums(random, datatype, of_type, 2, columns);
}

TEST(ReduceKernels, F32) { check_type(xnn_datatype_fp32, &ReduceKernels::f32); }
TEST(ReduceKernels, F16) { check_type(xnn_datatype_fp16, &ReduceKernels::f16); }
TEST(ReduceKernels, Qs8) { check_type(xnn_datatype_qint8, &ReduceKernels::qs8); }
TEST(ReduceKernels, Qu8) { check_type(xnn_datatype_quint8, &ReduceKernels::qu8); }

TEST(ReduceKernels, Epilogue) {
  Random random(1);
  for (size_t count = 1; count <= kSumColumnGroup; ++count) {
    const Guarded<double> totals(kSumColumnGroup);
    std::vector<double> exact;
    for (size_t i = 0; i < count; ++i) {
      totals[i] = 1e12 + random.real(-100, 100);
      exact.push_back((totals[i] - 1e12) / 49);
    }
    for_each_variant(families::kReduce, [&](const ReduceKernels& kernels) {
      const AnyTensor output({xnn_datatype_fp32}, count, random.edge());
      kernels.finalize(count, totals.data(), 1e12, 1.0 / 49, at<float>(output.data()));
      ASSERT_TRUE(output.holds(exact, 0.501));
    });
  }
}

}  // namespace
}  // namespace weebill::test
