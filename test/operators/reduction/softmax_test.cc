#include <gtest/gtest.h>
#include <xnnpack.h>

#include <algorithm>
#include <cmath>

#include "test/support/allocator.h"
#include "test/support/elementwise.h"
#include "test/support/operator.h"
#include "test/support/rows.h"

namespace weebill::test {
namespace {

constexpr Encoding kFloats = {xnn_datatype_fp32};
constexpr Encoding kShares = {xnn_datatype_quint8, {0, 0x1p-8F}};

void run(const Rows& rows, const AnyTensor& input, const AnyTensor& output) {
  ScopedOperator op;
  ASSERT_SUCCESS(prepare_softmax(Library::kWeebill, rows, input, output, op.out()));
  ASSERT_TRUE(runs_alike_on_any_threads(op, output.bytes()));
}

xnn_status prepare(const Encoding& from, const Encoding& to, const Rows& rows = {1, 1}) {
  ScopedOperator op;
  return prepare_softmax(Library::kWeebill, rows, AnyTensor(from, 1), AnyTensor(to, 1), op.out());
}

TEST(Softmax, MatchesPlainLoopsApartAndInPlace) {
  Random random(1);
  for (const xnn_datatype datatype : {xnn_datatype_fp32, xnn_datatype_fp16, xnn_datatype_quint8}) {
    for (size_t round = 0; round < 50; ++round) {
      const Rows rows = round == 0 ? Rows{200, 130} : Rows::random(random);
      const float scale = random.pick({1e-12F, 0.02F, 0.3F, 300.0F});
      const Encoding from = Encoding::random(random, datatype, scale, scale);
      const AnyTensor input = AnyTensor(from, rows.input_size(), random.edge()).randomize(random, -20, 20);
      const AnyTensor output(from.is_quantized() ? kShares : from, rows.output_size(), random.edge());
      run(rows, input, output);
      // A long FP16 row is rounded twice.
      const double ulps = kSoftmaxUlps + (datatype == xnn_datatype_fp16 && rows.channels > 2048 ? 0x1p13 : 0);
      ASSERT_TRUE(rows.hold(output, [&](size_t row) { return exact_softmax(rows.input_row(input, row)); }, ulps));

      if (rows.input_stride != rows.channels || rows.output_stride != rows.channels) continue;
      run(rows, input, input.viewed_as(output.encoding()));
      ASSERT_TRUE(std::ranges::equal(input.bytes(), output.bytes()));
    }
  }
}

TEST(Softmax, TakesExtremes) {
  const auto gives = [](const std::vector<double>& row, const std::vector<double>& exact) {
    const AnyTensor values(kFloats, row);
    run({1, row.size()}, values, values);
    return values.holds(exact, kSoftmaxUlps);
  };
  EXPECT_TRUE(gives({1e30, -1e30, 0}, {1, 0, 0}));
  EXPECT_TRUE(gives({-1e30, -1e30}, {0.5, 0.5}));
  EXPECT_TRUE(gives({88.5, -88.5, 88.5}, {0.5, 0, 0.5}));
  EXPECT_TRUE(gives({-INFINITY, 3}, {0, 1}));
  EXPECT_TRUE(gives({INFINITY, 3, INFINITY, -INFINITY}, {0.5, 0, 0.5, 0}));
  EXPECT_TRUE(gives({-INFINITY, -INFINITY}, {NAN, NAN}));
  EXPECT_TRUE(gives({1, NAN, INFINITY}, {NAN, NAN, NAN}));
}

TEST(Softmax, RunsAnEmptyBatch) {
  const AnyTensor output(kFloats, 3);
  run({0, 3}, output, output);
  EXPECT_TRUE(output.is_untouched(0));
}

TEST(Softmax, RefusesBadArguments) {
  constexpr xnn_status kUnsupported = xnn_status_unsupported_parameter;
  EXPECT_TRUE(refused(prepare(kFloats, kFloats, {1, 0}), "channels is 0"));
  EXPECT_TRUE(refused(prepare(kFloats, kFloats, {0, 4, 3, 4}), "input_stride is 3"));
  EXPECT_TRUE(refused(prepare(kFloats, kFloats, {2, 4, 4, 3}), "output_stride is 3"));
  EXPECT_TRUE(refused(prepare(kFloats, kFloats, {SIZE_MAX / 8, 4}), "overflows"));
  if constexpr (sizeof(size_t) > sizeof(uint32_t)) {
    EXPECT_TRUE(refused(prepare(kShares, kShares, {1, size_t{UINT32_MAX} + 1}), "channels is 4294967296"));
  }
  EXPECT_TRUE(refused(prepare({xnn_datatype_quint8, {0, 0}}, kShares), "input_scale is 0"));
  EXPECT_TRUE(refused(prepare(kShares, {xnn_datatype_quint8, {0, 0.5F}}), "output_scale is 0.5", kUnsupported));
  EXPECT_TRUE(refused(prepare(kShares, {xnn_datatype_quint8, {1, 0x1p-8F}}), "output_zero_point is 1", kUnsupported));
  ScopedOperator op;
  ASSERT_SUCCESS(xnn_create_softmax_nc_f16(0, op.out()));
  EXPECT_TRUE(refused(xnn_reshape_softmax_nc_f32(op, 1, 1, 1, 1, nullptr), "another type"));
}

TEST(Softmax, SurvivesFailedAllocations) {
  fail_each_allocation([] { return prepare(kShares, kShares); });
}

}  // namespace
}  // namespace weebill::test
