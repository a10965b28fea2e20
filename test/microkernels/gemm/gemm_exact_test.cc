// The types whose output is the INT32 sums, through each operator and on each set.
#include <functional>

#include "operators/convolution/convolution.h"
#include "operators/gemm/matrix_multiply.h"
#include "test/support/allocator.h"
#include "test/support/operator.h"
#include "test/support/random.h"
#include "test/support/variants.h"

namespace weebill::test {
namespace {

/// Random bytes with a zero point, or all as far from it as they can be.
struct ByteOperand {
  bool is_signed;
  Guarded<uint8_t> bytes;
  int32_t zero_point;

  ByteOperand(Random& random, Element element, size_t count, bool is_extreme = false)
      : is_signed(element == Element::kInt8),
        bytes(random.values<uint8_t>(count), random.edge()),
        zero_point((is_extreme ? 255 : random.pick({0, 128, random.integer(0, 255)})) - (is_signed ? 128 : 0)) {
    if (is_extreme) std::ranges::fill(bytes, is_signed ? 0x80 : 0);
  }

  uint32_t operator[](size_t index) const {
    return (is_signed ? static_cast<int8_t>(bytes[index]) : bytes[index]) - zero_point;
  }
};

void for_each_exact_type(const std::function<void(Random&, const GemmType&)>& check) {
  using namespace gemm_types;
  Random random(1);
  for (GemmType type : {kS8S8ToS32, kS8U8ToS32, kU8S8ToS32, kU8U8ToS32}) {
    for_each_variant(families::kInt8Gemm, [&](const GemmKernels& kernels) {
      const OnlyTable only(kernels);
      type.kernels = only.family();
      check(random, type);
    });
  }
}

/// Two images, and a padded 3×3 window.
void check_convolution(Random& random, const GemmType& type, const ConvolutionShape& shape, Convolution& op) {
  constexpr size_t kSide = 5;
  constexpr size_t kPixels = 2 * kSide * kSide;
  const size_t columns = shape.output_channels();
  const size_t channels = shape.group_input_channels;
  const ByteOperand x(random, type.input, kPixels * shape.input_stride);
  const ByteOperand w(random, type.weights, columns * shape.depth());
  const Guarded<int32_t> bias(random.values<int32_t>(columns));
  const Guarded<uint32_t> output(kPixels * columns, random.edge());
  const bool is_late = random.one_in(2);
  const xnn_quantization_params late[] = {{x.zero_point, 0}, {x.zero_point, 0}};
  ASSERT_SUCCESS(op.create(shape,
                           exact_arguments(type, is_late ? 0 : x.zero_point, w.zero_point, w.bytes.data(), bias.data()),
                           &families::kInt8Depthwise));
  ASSERT_SUCCESS(op.reshape(2, kSide, kSide, nullptr, nullptr));
  ASSERT_SUCCESS(op.setup(x.bytes.data(), output.data(), is_late ? late : nullptr));
  op.run(Threads(nullptr));
  for (size_t index = 0; index < output.size(); ++index) {
    const size_t pixel = index / columns;
    const size_t column = index % columns;
    uint32_t sum = bias[column];
    for (size_t k = 0; k < shape.depth(); ++k) {
      const size_t row = pixel / kSide % kSide + k / channels / 3 - 1;
      const size_t place = pixel % kSide + k / channels % 3 - 1;
      const size_t source = (pixel / kSide / kSide * kSide + row) * kSide + place;
      const size_t channel = column / shape.group_output_channels * channels + k % channels;
      if (row < kSide && place < kSide) sum += x[source * shape.input_stride + channel] * w[column * shape.depth() + k];
    }
    ASSERT_EQ(output[index], sum) << index << " with " << shape.groups << " groups";
  }
}

TEST(ExactGemm, ConvolvesInAnyGroupsAndTakesNewWeightsWithoutAllocating) {
  for_each_exact_type([](Random& random, const GemmType& type) {
    constexpr uint32_t kSizes[][3] = {{1, 3, 21}, {3, 2, 5}, {18, 1, 1}, {2, 1, 2}};
    for (const auto& [groups, inputs, outputs] : kSizes) {
      const ConvolutionShape shape{{1, 1, 1, 1, 3, 3},      groups, inputs, outputs, size_t{groups} * inputs,
                                   size_t{groups} * outputs};
      Convolution op;
      check_convolution(random, type, shape, op);
      const size_t allocations = allocation_count();
      check_convolution(random, type, shape, op);
      EXPECT_EQ(allocation_count(), allocations);
    }
  });
}

void check_matrices(Random& random, const GemmType& type, size_t rows, size_t depth, size_t columns,
                    MatrixMultiply& late, bool is_extreme = false) {
  const ByteOperand a(random, type.input, rows * depth, is_extreme);
  const ByteOperand b(random, type.weights, depth * columns, is_extreme);
  const Guarded<int32_t> biases(random.values<int32_t>(columns));
  const int32_t* bias = random.one_in(2) ? biases.data() : nullptr;
  // Each row has a zero point of its own, too.
  std::vector<xnn_quantization_params> shifts(rows);
  std::vector<uint32_t> expected;
  for (size_t row = 0; row < rows; ++row) {
    shifts[row].zero_point = random.integer(-3, 3);
    for (size_t column = 0; column < columns; ++column) {
      uint32_t& sum = expected.emplace_back(bias == nullptr ? 0 : bias[column]);
      for (size_t k = 0; k < depth; ++k) sum += (a[row * depth + k] - shifts[row].zero_point) * b[k * columns + column];
    }
  }
  const Guarded<uint32_t> output(rows * columns, random.edge());
  const auto run = [&](const Operator& op) {
    std::ranges::fill(output, 0);
    op.run(Threads(nullptr));
    EXPECT_TRUE(output.to_vector() == expected) << rows << " x " << depth << " x " << columns;
  };
  const GemmArguments arguments =
      exact_arguments(type, a.zero_point, b.zero_point, b.bytes.data(), bias, XNN_FLAG_TRANSPOSE_WEIGHTS);
  FullyConnected connected;
  ASSERT_SUCCESS(connected.create({depth, columns, depth, columns}, arguments));
  ASSERT_SUCCESS(connected.reshape(rows));
  ASSERT_SUCCESS(connected.setup(a.bytes.data(), output.data(), shifts.data()));
  run(connected);
  MatrixMultiply constant;
  ASSERT_SUCCESS(constant.create(arguments, MatrixMultiply::Order::kDepthThenColumns, 1, depth, columns));
  ASSERT_SUCCESS(late.create(exact_arguments(type, a.zero_point, b.zero_point, nullptr, nullptr),
                             MatrixMultiply::Order::kDepthThenColumns));
  for (MatrixMultiply* op : {&constant, &late}) {
    ASSERT_SUCCESS(op->reshape(0, nullptr, nullptr, rows, depth, columns));
    ASSERT_SUCCESS(op->setup(a.bytes.data(), b.bytes.data(), bias, output.data(), shifts.data()));
    run(*op);
  }
}

TEST(ExactGemm, MultipliesByConstantWeightsAndByThoseOfEachRun) {
  for_each_exact_type([](Random& random, const GemmType& type) {
    MatrixMultiply late;
    for (size_t round = 0; round < 4; ++round) {
      check_matrices(random, type, random.between(1, 12), random.between(1, 40), random.between(1, 70), late);
    }
    for (size_t round = 0; round < 3; ++round)
      check_matrices(random, type, 2, 9, 5, late);           // Only the zero points change.
    check_matrices(random, type, 1, 40'000, 2, late, true);  // The sums wrap round, and the depth goes in pieces.
  });
}

TEST(ExactGemm, RefusesAZeroPointOutsideItsType) {
  const uint8_t weight = 0;
  EXPECT_TRUE(
      refused(FullyConnected().create({1, 1, 1, 1}, exact_arguments(gemm_types::kS8U8ToS32, 128, 0, &weight, nullptr)),
              "input_zero_point is 128"));
  EXPECT_TRUE(
      refused(FullyConnected().create({1, 1, 1, 1}, exact_arguments(gemm_types::kS8U8ToS32, 0, -1, &weight, nullptr)),
              "kernel_zero_point is -1"));
}

}  // namespace
}  // namespace weebill::test
