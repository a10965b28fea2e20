// The unary operators, conversions and dynamic quantization.
#include <gtest/gtest.h>
#include <xnnpack.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "test/support/allocator.h"
#include "test/support/elementwise.h"
#include "test/support/operator.h"
#include "test/support/rows.h"

namespace weebill::test {
namespace {

constexpr Library kOurs = Library::kWeebill;
constexpr Encoding kFloats = {xnn_datatype_fp32};
constexpr Encoding kBytes = {xnn_datatype_qint8};

/// Runs apart, then in one shot, which is in place where it can be.
void check(Random& random, xnn_unary_operator operation, const Encoding& from, const Encoding& to, const Rows& rows) {
  SCOPED_TRACE(testing::Message() << "operator " << operation << " from datatype " << from.datatype);
  const xnn_unary_params params = {.clamp = {random.real(-2, 2), random.pick({2.0F, 6.0F, INFINITY})}};
  const AnyTensor input =
      AnyTensor(from, rows.input_size(), random.edge()).randomize(random, -9, 9).add_special_values(random);
  const AnyTensor output(to, rows.output_size(), random.edge());
  ScopedOperator op;
  ASSERT_SUCCESS(prepare_unary(kOurs, operation, &params, rows, input, output, op.out()));
  ASSERT_TRUE(runs_alike_on_any_threads(op, output.bytes()));
  const auto exact = [&](size_t row) {
    std::vector<double> values = rows.input_row(input, row);
    for (double& x : values) x = exact_unary(operation, params, x, from.datatype, to.datatype);
    return values;
  };
  ASSERT_TRUE(rows.hold(output, exact, stated_ulps(operation)));

  const bool in_place =
      from.bytes() == to.bytes() && rows.input_stride == rows.channels && rows.output_stride == rows.channels;
  const AnyTensor again = in_place ? input : AnyTensor(to, output.size());
  ASSERT_SUCCESS(xnn_run_unary_elementwise_nc(operation, from.datatype, to.datatype, &params, &from.quantization,
                                              &to.quantization, 0, rows.count, rows.channels, rows.input_stride,
                                              rows.output_stride, nullptr, input.data(), again.data()));
  ASSERT_TRUE(std::ranges::equal(again.bytes(), output.bytes()));
}

xnn_status prepare(xnn_unary_operator operation, const Encoding& from, const Encoding& to,
                   const xnn_unary_params* params = nullptr, const Rows& rows = {1, 1}) {
  ScopedOperator op;
  return prepare_unary(kOurs, operation, params, rows, AnyTensor(from, 1), AnyTensor(to, 1), op.out());
}

TEST(Unary, MatchesPlainLoops) {
  Random random(1);
  for (const xnn_datatype datatype : kElementwiseTypes) {
    for (int index = 0; index <= xnn_unary_sign; ++index) {
      const auto operation = static_cast<xnn_unary_operator>(index);
      if (!has_operation(datatype, operation)) {
        EXPECT_TRUE(refused(prepare(operation, {datatype}, {datatype}), "op_type is " + std::to_string(index),
                            xnn_status_unsupported_parameter));
        continue;
      }
      const Encoding from = Encoding::random(random, datatype);
      check(random, operation, from, from, Rows::random(random));
      check(random, operation, from, Encoding::random(random, datatype), Rows::random(random));
    }
  }
}

TEST(Unary, ConvertsBetweenAllTypes) {
  Random random(2);
  for (const xnn_datatype from : kElementwiseTypes) {
    for (const xnn_datatype to : kElementwiseTypes) {
      for (const Rows& rows : {Rows::random(random), Rows{1, 2100}}) {
        check(random, xnn_unary_convert, Encoding::random(random, from), Encoding::random(random, to), rows);
      }
    }
  }
}

TEST(Unary, CutsLargeTensorsIntoTasks) {
  Random random(3);
  const Encoding bytes = {xnn_datatype_quint8, {100, 0.05F}};
  for (const Rows& rows : {Rows{3, 50001}, Rows{2, 70001, 70002, 70005}, Rows{3000, 5, 7, 6}}) {
    check(random, xnn_unary_sigmoid, kFloats, kFloats, rows);
    check(random, xnn_unary_negate, bytes, bytes, rows);
  }
}

TEST(Unary, TakesUnusualScales) {
  Random random(4);
  for (const float scale : {1e-12F, 300.0F, 1e12F}) {
    check(random, xnn_unary_convert, {xnn_datatype_qint8, {5, scale}}, {xnn_datatype_quint8, {9, 1}}, {1, 999});
    check(random, xnn_unary_convert, kFloats, {xnn_datatype_qint8, {-9, scale}}, {1, 999});
  }
}

TEST(Unary, ConvertsToHalvesInOneShot) {
  const AnyTensor input(kFloats, {1, 2, 0, 3, 1e6});
  const AnyTensor output({xnn_datatype_fp16}, 4);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  ASSERT_SUCCESS(xnn_run_convert_nc_f32_f16(2, 3, 2, 2, at<float>(input.data()), output.data(), 0, nullptr));
#pragma GCC diagnostic pop
  EXPECT_TRUE(output.holds({1, 2, 3, INFINITY}, 0));
}

TEST(Unary, RunsEmptyTensors) {
  for (const Rows& rows : {Rows{0, 5}, Rows{5, 0}}) {
    EXPECT_SUCCESS(xnn_run_unary_elementwise_nc(xnn_unary_abs, xnn_datatype_fp32, xnn_datatype_fp32, nullptr, nullptr,
                                                nullptr, 0, rows.count, rows.channels, rows.input_stride,
                                                rows.output_stride, nullptr, nullptr, nullptr));
  }
}

TEST(Unary, RefusesBadArguments) {
  constexpr xnn_status kUnsupported = xnn_status_unsupported_parameter;
  const xnn_unary_params backwards = {.clamp = {2, 1}};
  const xnn_unary_params not_a_number = {.clamp = {NAN, 1}};
  EXPECT_TRUE(refused(prepare(xnn_unary_invalid, kFloats, kFloats), "op_type is -1", kUnsupported));
  EXPECT_TRUE(refused(prepare(xnn_unary_abs, kFloats, kBytes), "output_datatype is 3", kUnsupported));
  EXPECT_TRUE(
      refused(prepare(xnn_unary_convert, kFloats, {xnn_datatype_qdint8}), "datatype of output is 9", kUnsupported));
  EXPECT_TRUE(refused(prepare(xnn_unary_convert, kFloats, {xnn_datatype_qint8, {0, INFINITY}}), "scale is inf"));
  EXPECT_TRUE(refused(prepare(xnn_unary_elu, kFloats, kFloats), "params is NULL"));
  EXPECT_TRUE(refused(prepare(xnn_unary_clamp, kFloats, kFloats, &backwards), "min is 2"));
  EXPECT_TRUE(refused(prepare(xnn_unary_clamp, kFloats, kFloats, &not_a_number), "min is NaN"));
  EXPECT_TRUE(refused(prepare(xnn_unary_abs, kFloats, kFloats, nullptr, {2, 4, 3, 4}), "input_stride is 3"));
  EXPECT_TRUE(refused(prepare(xnn_unary_abs, kFloats, kFloats, nullptr, {2, 4, 4, 3}), "output_stride is 3"));
  EXPECT_TRUE(refused(prepare(xnn_unary_abs, kFloats, kFloats, nullptr, {SIZE_MAX / 8, 4}), "overflows"));
  EXPECT_TRUE(refused(xnn_run_unary_elementwise_nc(xnn_unary_abs, xnn_datatype_fp32, xnn_datatype_fp32, nullptr,
                                                   nullptr, nullptr, 0, 1, 1, 1, 1, nullptr, nullptr, nullptr),
                      "input is NULL"));
}

TEST(Unary, SurvivesFailedAllocations) {
  fail_each_allocation([] { return prepare(xnn_unary_tanh, kBytes, kBytes); });
}

std::vector<xnn_quantization_params> quantize(const Rows& rows, const AnyTensor& input, const AnyTensor& output) {
  const Guarded<xnn_quantization_params> quantizations(rows.count);
  ScopedOperator op;
  EXPECT_SUCCESS(prepare_dynamic_quantization(kOurs, rows, input, output, quantizations.data(), op.out()));
  EXPECT_TRUE(runs_alike_on_any_threads(op, output.bytes()));
  return quantizations.to_vector();
}

TEST(DynamicQuantization, CoversEachRowsRange) {
  Random random(5);
  for (size_t round = 0; round < 100; ++round) {
    const Rows rows = round < 2 ? Rows{40, 1500} : Rows::random(random);
    const bool is_half = round % 2 == 0;
    const float reach = is_half ? random.pick({1e-3F, 1.0F, 2e4F}) : random.pick({1e-30F, 1.0F, 1e38F});
    const float low = random.real(-3, 1) * reach;
    AnyTensor input({is_half ? xnn_datatype_fp16 : xnn_datatype_fp32}, rows.input_size(), random.edge());
    input.randomize(random, low, low + 2 * reach);
    const AnyTensor output(kBytes, rows.output_size(), random.edge());
    const std::vector<xnn_quantization_params> found = quantize(rows, input, output);
    const auto exact_bytes = [&](size_t row) {
      std::vector<double> values = rows.input_row(input, row);
      const double least = std::min(std::ranges::min(values), 0.0);
      const double scale = (std::max(std::ranges::max(values), 0.0) - least) / 255;
      EXPECT_LE(error_in_ulps(found[row].scale, scale), 1);
      EXPECT_NEAR(found[row].zero_point, -128 - least / scale, 0.5001);
      for (double& x : values) x = x / scale + found[row].zero_point;
      return values;
    };
    ASSERT_TRUE(rows.hold(output, exact_bytes, 0));
  }
}

TEST(DynamicQuantization, TakesRowsWithoutAnOrdinaryRange) {
  const AnyTensor input(kFloats, {0, -0.0, 1, NAN, -INFINITY, 1, -FLT_MAX, FLT_MAX / 2, 0, 4 * FLT_MIN});
  const AnyTensor output(kBytes, input.size());
  const std::vector<xnn_quantization_params> found = quantize({5, 2}, input, output);
  EXPECT_TRUE(found[0].scale == 1 && found[0].zero_point == 127);
  EXPECT_TRUE(std::isnan(found[1].scale) && std::isnan(found[2].scale));
  EXPECT_EQ(found[3].zero_point, 42);
  EXPECT_TRUE(found[4].scale == FLT_MIN && found[4].zero_point == 123);
  EXPECT_TRUE(output.holds({127, 127, 0, 0, 0, 0, -128, 127, 123, 127}, 0));
}

TEST(DynamicQuantization, RefusesBadArgumentsAndSurvivesFailedAllocations) {
  const auto prepare_rows = [](const Rows& rows, xnn_quantization_params* quantizations) {
    ScopedOperator op;
    return prepare_dynamic_quantization(kOurs, rows, AnyTensor(kFloats, 1), AnyTensor(kBytes, 1), quantizations,
                                        op.out());
  };
  xnn_quantization_params quantization{};
  EXPECT_TRUE(refused(prepare_rows({1, 1}, nullptr), "quantization_params is NULL"));
  EXPECT_TRUE(refused(prepare_rows({2, 4, 3, 4}, &quantization), "input_stride is 3"));
  fail_each_allocation([&] { return prepare_rows({1, 1}, &quantization); });
}

}  // namespace
}  // namespace weebill::test
