#include <gtest/gtest.h>
#include <xnnpack.h>

#include <algorithm>
#include <cmath>

#include "test/support/allocator.h"
#include "test/support/elementwise.h"
#include "test/support/operator.h"
#include "test/support/sizes.h"

namespace weebill::test {
namespace {

using Axes = std::vector<int64_t>;

constexpr Encoding kFloats = {xnn_datatype_fp32};
constexpr xnn_datatype kTypes[] = {xnn_datatype_fp32, xnn_datatype_fp16, xnn_datatype_qint8, xnn_datatype_quint8};

xnn_status create(xnn_reduce_operator operation, const Encoding& input, const Encoding& output, ScopedOperator& op) {
  return xnn_create_reduce_nd(operation, input.datatype, &input.quantization, &output.quantization, 0, op.out());
}

xnn_status reshape(xnn_operator_t op, const Dims& dims, const Axes& axes) {
  return xnn_reshape_reduce_nd(op, axes.size(), axes.data(), dims.size(), dims.data(), nullptr, nullptr, nullptr);
}

void run(xnn_reduce_operator operation, const void* input, const Encoding& from, const Dims& dims, const Axes& axes,
         const AnyTensor& output) {
  ScopedOperator op;
  ASSERT_SUCCESS(create(operation, from, output.encoding(), op));
  // An earlier shape must leave nothing behind.
  ASSERT_SUCCESS(reshape(op, {2, 3, 4}, {1}));
  ASSERT_SUCCESS(reshape(op, dims, axes));
  ASSERT_SUCCESS(xnn_setup_reduce_nd(op, nullptr, input, output.data()));
  ASSERT_TRUE(runs_alike_on_any_threads(op, output.bytes()));
}

void check(Random& random, xnn_datatype datatype, const Dims& dims, const Axes& axes) {
  SCOPED_TRACE(testing::PrintToString(dims) + " over " + testing::PrintToString(axes));
  const auto operation = random.pick({xnn_reduce_sum, xnn_reduce_mean});
  const AnyTensor input =
      AnyTensor(Encoding::random(random, datatype), element_count(dims), random.edge()).randomize(random, -1, 1);
  const std::vector<double> exact = exact_reduce(operation, input.values(), dims, axes);
  const float terms =
      operation == xnn_reduce_sum ? static_cast<float>(input.size()) / static_cast<float>(exact.size()) : 1;
  const AnyTensor output(Encoding::random(random, datatype, 0.05F * terms, 0.1F * terms), exact.size(), random.edge());
  run(operation, input.data(), input.encoding(), dims, axes, output);
  ASSERT_TRUE(output.holds(exact, 1, 0x1p-21 * terms));
}

TEST(Reduce, MatchesPlainLoops) {
  Random random(1);
  for (size_t round = 0; round < 600 && !HasFatalFailure(); ++round) {
    const Dims dims = random_dims(random);
    check(random, kTypes[round % 4], dims, random_axes(random, dims.size()));
  }
}

TEST(Reduce, CutsLargeTensorsIntoTasks) {
  Random random(2);
  for (const xnn_datatype datatype : {xnn_datatype_fp32, xnn_datatype_qint8}) {
    const size_t depth = datatype == xnn_datatype_fp32 ? 1 : 3;
    check(random, datatype, {2, 7 * depth, 7, 1283}, {1, 2});
    check(random, datatype, {2100, 49 * depth}, {1});
    check(random, datatype, {5, 30 * depth, 3, 210}, {0, 3});
  }
}

TEST(Reduce, KeepsLongSumsAccurate) {
  constexpr size_t kCount = 3 << 20;
  const std::vector<float> tenths(kCount, 0.1F);
  for (const Dims& dims : {Dims{kCount, 1}, Dims{kCount / 2, 2}}) {
    const AnyTensor output(kFloats, dims[1]);
    run(xnn_reduce_mean, tenths.data(), kFloats, dims, {0}, output);
    EXPECT_TRUE(output.holds(std::vector(dims[1], 0.1), 32));
  }
}

TEST(Reduce, SumsBytesPastThirtyTwoBits) {
  const std::vector<uint8_t> bytes(17000000, 255);
  const AnyTensor output({xnn_datatype_quint8, {0, 1e8F}}, 1);
  run(xnn_reduce_sum, bytes.data(), {xnn_datatype_quint8}, {bytes.size()}, {0}, output);
  EXPECT_EQ(output[0], 43e8);
}

TEST(Reduce, KeepsNanAndInfinityToTheirOwnOutputs) {
  const AnyTensor input(kFloats, {1, NAN, INFINITY, 2, 3, 4});
  const AnyTensor output(kFloats, 3);
  run(xnn_reduce_sum, input.data(), kFloats, {2, 3}, {0}, output);
  EXPECT_TRUE(output.holds({3, NAN, INFINITY}, 0));
}

TEST(Reduce, RunsEmptyTensors) {
  const AnyTensor output(kFloats, 2);
  run(xnn_reduce_sum, nullptr, kFloats, {0, 2}, {1}, output);
  EXPECT_TRUE(output.is_untouched(0));
  run(xnn_reduce_sum, nullptr, kFloats, {2, 0}, {1}, output);
  EXPECT_TRUE(output.holds({0, 0}, 0));
  run(xnn_reduce_mean, nullptr, kFloats, {0, 2}, {0}, output);
  EXPECT_TRUE(output.holds({NAN, NAN}, 0));
}

TEST(Reduce, AsksForNoWorkspace) {
  ScopedOperator op;
  ASSERT_SUCCESS(create(xnn_reduce_mean, {xnn_datatype_qint8}, {xnn_datatype_qint8}, op));
  const int64_t axis = 0;
  const size_t size = 100;
  size_t bytes = 7;
  size_t alignment = 0;
  ASSERT_SUCCESS(xnn_reshape_reduce_nd(op, 1, &axis, 1, &size, &bytes, &alignment, nullptr));
  EXPECT_TRUE(bytes == 0 && alignment == 1);
}

TEST(Reduce, RefusesBadArguments) {
  ScopedOperator op;
  EXPECT_TRUE(refused(create(xnn_reduce_invalid, kFloats, kFloats, op), "reduce_operator_type is -1"));
  EXPECT_TRUE(refused(create(xnn_reduce_sum, {xnn_datatype_int32}, kFloats, op), "datatype is 11"));
  EXPECT_TRUE(
      refused(create(xnn_reduce_sum, {xnn_datatype_qint8, {0, -1}}, kFloats, op), "input_quantization's scale is -1"));
  ASSERT_SUCCESS(xnn_create_reduce_nd(xnn_reduce_sum, xnn_datatype_fp32, nullptr, nullptr, 0, op.out()));
  EXPECT_TRUE(refused(reshape(op, {2, 3}, {}), "num_reduction_axes is 0"));
  EXPECT_TRUE(refused(reshape(op, {2}, {0, 0}), "num_reduction_axes is 2"));
  EXPECT_TRUE(refused(reshape(op, {2, 3}, {2}), "reduction_axes[0] is 2"));
  EXPECT_TRUE(refused(reshape(op, {2, 3}, {0, -3}), "reduction_axes[1] is -3"));
  EXPECT_TRUE(refused(reshape(op, {2, 3}, {1, -1}), "is -1, which repeats"));
  EXPECT_TRUE(refused(reshape(op, Dims(7, 1), {0}), "num_input_dims is 7", xnn_status_unsupported_parameter));
  EXPECT_TRUE(refused(reshape(op, {kHuge, kHuge}, {0}), "overflows"));
  EXPECT_TRUE(refused(reshape(op, {0, kHuge, kHuge}, {0}), "overflows"));
  ASSERT_SUCCESS(reshape(op, {1}, {0}));
  float value = 0;
  EXPECT_TRUE(refused(xnn_setup_reduce_nd(op, nullptr, nullptr, &value), "input is NULL"));
  EXPECT_TRUE(refused(xnn_setup_reduce_nd(op, nullptr, &value, nullptr), "output is NULL"));
}

TEST(Reduce, SurvivesFailedAllocations) {
  fail_each_allocation([] {
    ScopedOperator op;
    const xnn_status status = create(xnn_reduce_mean, kFloats, kFloats, op);
    return status != xnn_status_success ? status : reshape(op, {2, 3}, {0});
  });
}

}  // namespace
}  // namespace weebill::test
