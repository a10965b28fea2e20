// The kernels behind the unary operators: functions, conversions, byte tables and the range of a row.
#include "microkernels/elementwise/unary.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "dispatch/families.h"
#include "microkernels/elementwise/convert.h"
#include "microkernels/elementwise/lookup.h"
#include "microkernels/reduction/extremes.h"
#include "operators/elementwise/unary.h"
#include "test/support/elementwise.h"
#include "test/support/operator.h"
#include "test/support/variants.h"

namespace weebill::test {
namespace {

constexpr Encoding kFloats = {xnn_datatype_fp32};

std::vector<double> exact_values(xnn_unary_operator operation, const xnn_unary_params& params, const AnyTensor& input,
                                 xnn_datatype output_datatype) {
  std::vector<double> exact = input.values();
  for (double& x : exact) x = exact_unary(operation, params, x, input.encoding().datatype, output_datatype);
  return exact;
}

void check_functions(xnn_datatype datatype, UnaryKernels::ByOperator UnaryKernels::* of_type) {
  Random random(datatype);
  for (size_t index = 0; index < kUnaryOperators; ++index) {
    const auto operation = static_cast<xnn_unary_operator>(index);
    const bool exists =
        families::kUnary.best([&](const UnaryKernels& table) { return (table.*of_type)[index]; }) != nullptr;
    EXPECT_TRUE(datatype == xnn_datatype_fp16 || exists == has_operation(datatype, operation)) << operation;
    for (size_t count = 1; exists && count <= 145; count += count < 33 ? 1 : 7) {
      const xnn_unary_params params = {.clamp = {random.real(-3, 0), random.pick({0.0F, 2.5F, INFINITY})}};
      const AnyTensor input = AnyTensor({datatype}, count, random.edge()).randomize(random).add_special_values(random);
      const std::vector<double> exact = exact_values(operation, params, input, datatype);
      for_each_variant(families::kUnary, [&](const UnaryKernels& kernels) {
        if ((kernels.*of_type)[index] == nullptr) return;
        const AnyTensor output({datatype}, count, random.edge());
        (kernels.*of_type)[index](count, input.data(), output.data(), params);
        ASSERT_TRUE(output.holds(exact, stated_ulps(operation))) << "operator " << operation;
      });
    }
  }
}

TEST(UnaryKernels, F32) { check_functions(xnn_datatype_fp32, &UnaryKernels::f32); }
TEST(UnaryKernels, F16) { check_functions(xnn_datatype_fp16, &UnaryKernels::f16); }
TEST(UnaryKernels, Int32) { check_functions(xnn_datatype_int32, &UnaryKernels::i32); }

TEST(UnaryKernels, KeepTheSignOfZero) {
  for_each_variant(families::kUnary, [](const UnaryKernels& kernels) {
    for (const auto operation : {xnn_unary_bankers_rounding, xnn_unary_ceiling, xnn_unary_floor, xnn_unary_elu,
                                 xnn_unary_tanh, xnn_unary_square_root, xnn_unary_cube_root, xnn_unary_sine}) {
      float zeros[] = {0.0F, -0.0F};
      kernels.f32[operation](2, zeros, zeros, {.elu = {1}});
      EXPECT_TRUE(bits_as<uint32_t>(zeros[0]) == 0 && bits_as<uint32_t>(zeros[1]) == 1U << 31) << operation;
    }
  });
}

constexpr Conversion ConvertKernels::* kConversions[] = {&ConvertKernels::f32,  &ConvertKernels::f16,
                                                         &ConvertKernels::qs8,  &ConvertKernels::qu8,
                                                         &ConvertKernels::bf16, &ConvertKernels::i32};

/// One side is FP32.
void check_conversion(const AnyTensor& input, const Encoding& to, const std::vector<double>& exact,
                      Edge edge = Edge::kEnd) {
  const bool widens = to.datatype == xnn_datatype_fp32;
  const Encoding& stored = widens ? input.encoding() : to;
  const auto of_type = kConversions[std::ranges::find(kElementwiseTypes, stored.datatype) - kElementwiseTypes];
  std::vector<double> first;
  for_each_variant(families::kConvert, [&](const ConvertKernels& kernels) {
    const ConvertKernel kernel = widens ? (kernels.*of_type).widen : (kernels.*of_type).narrow;
    if (kernel == nullptr) return;
    const AnyTensor output(to, input.size(), edge);
    kernel(input.size(), input.data(), output.data(), stored.quantization);
    ASSERT_TRUE(output.holds(exact, widens ? 0.5 : 0)) << "from datatype " << input.encoding().datatype;
    if (first.empty()) first = output.values();
    ASSERT_TRUE(!to.is_quantized() || output.values() == first) << "the sets differ";
  });
}

TEST(ConvertKernels, MatchPlainLoops) {
  Random random(1);
  for (const xnn_datatype datatype : kElementwiseTypes) {
    for (size_t count = 1; count <= 145; count += count < 81 ? 1 : 16) {
      const Encoding encoding = Encoding::random(random, datatype);
      for (const auto& [from, to] : {std::pair(encoding, kFloats), std::pair(kFloats, encoding)}) {
        const float reach = random.pick({1e-5F, 8.0F, 8.0F, 7e4F, 3e9F});
        const AnyTensor input =
            AnyTensor(from, count, random.edge()).randomize(random, -reach, reach).add_special_values(random);
        check_conversion(input, to, exact_values(xnn_unary_convert, {}, input, to.datatype), random.edge());
      }
    }
  }
}

TEST(ConvertKernels, BreakTiesAsStated) {
  const auto check = [](const Encoding& to, const std::vector<double>& inputs, const std::vector<double>& results) {
    for (size_t i = 0; i < inputs.size(); ++i) {
      check_conversion(AnyTensor(kFloats, std::vector(67, inputs[i])), to, std::vector(67, results[i]));
    }
  };
  check({xnn_datatype_qint8, {3, 1}}, {0.5, 1.5, 2.5, -0.5, -1.5}, {0, 2, 2, 0, -2});
  check({xnn_datatype_int32}, {0.5, 2.5, -2.5, 0x1.FFFFFEp-2, 0x1p23 + 1}, {1, 3, -3, 0, 0x1p23 + 1});
  check({xnn_datatype_bf16}, {257, 259, 0x1.FFFFFEp127}, {256, 260, INFINITY});
  check({xnn_datatype_fp16}, {2049, 2051, 65519, 65520, 0x3p-25}, {2048, 2052, 65504, INFINITY, 0x1p-23});
}

TEST(ConvertKernels, KeepANanWhosePayloadBFloat16Drops) {
  const AnyTensor input(kFloats, 35);
  for (size_t i = 0; i < input.size(); ++i) at<uint32_t>(input.data())[i] = i % 2 == 0 ? 0x7F800001 : 0xFFFFFFFF;
  check_conversion(input, {xnn_datatype_bf16}, std::vector<double>(input.size(), NAN));
}

void check_lookup(Random& random, LookupKernel LookupKernels::* kernel, const std::vector<uint8_t>& entries) {
  const Guarded<uint8_t> table(entries, random.edge());
  for (size_t count = 1; count < 3000; count += count < 130 ? 1 : 2000) {
    const Guarded<uint8_t> input(random.values<uint8_t>(count), random.edge());
    std::vector<uint8_t> exact = input.to_vector();
    for (uint8_t& byte : exact) byte = table[byte];
    for_each_variant(families::kLookup, [&](const LookupKernels& kernels) {
      const bool in_place = random.one_in(2);
      const Guarded<uint8_t> output(in_place ? input.to_vector() : std::vector<uint8_t>(count), random.edge());
      (kernels.*kernel)(count, in_place ? output.data() : input.data(), output.data(), table.data());
      ASSERT_TRUE(output.to_vector() == exact) << count;
    });
  }
}

TEST(LookupKernels, MatchPlainLoops) {
  Random random(1);
  std::vector<uint8_t> table = random.values<uint8_t>(kByteValues);
  check_lookup(random, &LookupKernels::any, table);
  for (size_t i = 0; i < kByteValues; ++i) table[i] = std::clamp<int8_t>(static_cast<int8_t>(i), -70, 90);
  check_lookup(random, &LookupKernels::signed_clamp, table);
  for (size_t i = 0; i < kByteValues; ++i) table[i] = std::clamp<uint8_t>(i, 30, 200);
  check_lookup(random, &LookupKernels::unsigned_clamp, table);
}

TEST(ExtremesKernels, MatchPlainLoops) {
  Random random(1);
  for (size_t round = 0; round < 400; ++round) {
    const bool is_half = round % 2 == 0;
    AnyTensor input({is_half ? xnn_datatype_fp16 : xnn_datatype_fp32}, round / 2 + 1, random.edge());
    const float low = random.real(-9, 3);
    std::vector<double> values = input.randomize(random, low, low + 6).values();
    values.push_back(0);
    const bool has_nan = random.one_in(5);
    if (has_nan) input.set(random.between(0, input.size() - 1), random.pick({NAN, -NAN}));
    for_each_variant(families::kExtremes, [&](const ExtremesKernels& kernels) {
      const Extremes found = (is_half ? kernels.f16 : kernels.f32)(input.size(), input.data());
      ASSERT_TRUE(has_nan ? std::isunordered(found.low, found.high)
                          : found.low == std::ranges::min(values) && found.high == std::ranges::max(values))
          << round;
    });
  }
}

TEST(ConvertKernels, QuantizeByDivisionRoundsTheQuotientEvenNearTies) {
  Random random(1);
  for (const bool is_signed : {true, false}) {
    const int32_t lowest = is_signed ? INT8_MIN : 0;
    const xnn_quantization_params quantization = {lowest + 100, is_signed ? 0.03F : 0.007F};
    std::vector<float> numbers = {NAN, INFINITY, -INFINITY};
    for (int step = -130; step < 170; ++step) {
      const float tie = (static_cast<float>(step) + 0.5F) * quantization.scale;
      numbers.insert(numbers.end(), {std::nextafter(tie, -INFINITY), tie, std::nextafter(tie, INFINITY)});
    }
    std::vector<uint8_t> expected;
    for (const float x : numbers) {
      const float steps = std::isnan(x) ? 0 : std::clamp(std::nearbyint(x / quantization.scale), -100.0F, 155.0F);
      expected.push_back(static_cast<int32_t>(steps) + quantization.zero_point);
    }
    const Guarded<float> input(numbers, random.edge());
    const auto quantize = [&](auto kernel) {
      const Guarded<uint8_t> output(input.size(), random.edge());
      kernel(output.data());
      return output.to_vector();
    };
    for_each_variant(families::kConvert, [&](const ConvertKernels& kernels) {
      const ConvertKernel kernel = (is_signed ? kernels.qs8 : kernels.qu8).narrow_by_division;
      EXPECT_EQ(quantize([&](void* output) { kernel(input.size(), input.data(), output, quantization); }), expected);
    });
    for (const xnn_unary_operator operation : {kUnaryQuantizeByDivision, xnn_unary_convert}) {
      Unary op;
      op.lift_api_limits();
      ASSERT_SUCCESS(op.create(operation, xnn_datatype_fp32, is_signed ? xnn_datatype_qint8 : xnn_datatype_quint8,
                               nullptr, nullptr, &quantization));
      EXPECT_EQ(quantize([&](void* output) { op.compute(input.size(), input.data(), output); }) == expected,
                operation == kUnaryQuantizeByDivision);
    }
  }
}

}  // namespace
}  // namespace weebill::test
