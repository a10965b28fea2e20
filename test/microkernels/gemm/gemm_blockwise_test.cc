// The products of FP32 inputs and weights that have a scale for each block.
#include "graph/type.h"
#include "operators/gemm/fully_connected.h"
#include "test/support/operator.h"
#include "test/support/random.h"
#include "test/support/variants.h"

namespace weebill::test {
namespace {

using namespace gemm_types;

/// Whole steps of 1/64, with the largest in each run of 16, so that rounding to bytes loses nothing.
std::vector<float> exact_inputs(Random& random, size_t count) {
  std::vector<float> inputs(count);
  for (size_t index = 0; index < count; ++index)
    inputs[index] = static_cast<float>(index % 16 == 5 ? random.pick({-127, 127}) : random.integer(-127, 127)) / 64;
  return inputs;
}

void check_product(Random& random, const GemmType& type, size_t rows, size_t columns, size_t block_size,
                   size_t blocks) {
  const size_t depth = block_size * blocks;
  const bool has_nibbles = type.weights == kInt4;
  const bool is_transposed = columns % 2 == 0 && random.one_in(2);
  const Guarded<float> input(exact_inputs(random, rows * depth), random.edge());
  const Guarded<uint8_t> codes(random.values<uint8_t>(columns * depth / (has_nibbles ? 2 : 1)), random.edge());
  const Guarded<uint8_t> zero_points(random.values<uint8_t>(columns * blocks, 0, has_nibbles ? 15 : 255));
  const Guarded<BFloat16> narrow_scales(random.values<BFloat16>(columns * blocks));
  const Guarded<float> wide_scales(random.values<float>(columns * blocks));
  const Guarded<float> bias(random.values<float>(columns));
  const Guarded<float> output(rows * columns, random.edge());
  const bool is_wide = random.one_in(2);
  GemmArguments a = scaled_arguments(
      type, block_size, type.is_coded ? 0 : 8, is_wide ? at(wide_scales.data()) : at(narrow_scales.data()),
      codes.data(), bias.data(), -INFINITY, INFINITY, is_transposed ? XNN_FLAG_TRANSPOSE_WEIGHTS : 0, nullptr);
  a.block_scale_element = is_wide ? kFloat : kBFloat16;
  if (type.is_coded) a.codebook = graph::numbers_of(graph::Codebook::kNormalFloat);
  if (!type.is_coded && random.one_in(2)) a.kernel_zero_points = zero_points.data();
  FullyConnected op;
  ASSERT_SUCCESS(op.create({depth, columns, depth, columns}, a));
  ASSERT_SUCCESS(op.reshape(rows));
  ASSERT_SUCCESS(op.setup(input.data(), output.data(), nullptr));
  op.run(Threads(nullptr));
  const auto number = [&](uint8_t byte) -> int { return type.weights == kInt8 ? static_cast<int8_t>(byte) : byte; };
  for (size_t index = 0; index < output.size(); ++index) {
    const size_t column = index % columns;
    double sum = bias[column];
    double magnitude = 1;
    for (size_t k = 0; k < depth; ++k) {
      const size_t place = is_transposed ? k * columns + column : column * depth + k;
      const size_t block = column * blocks + k / block_size;
      const int code = has_nibbles ? codes[place / 2] >> (place % 2 * 4) & 15 : number(codes[place]);
      const double weight = type.is_coded ? a.codebook[code]
                                          : code - (a.kernel_zero_points != nullptr ? number(zero_points[block]) : 8.0);
      const double term =
          weight * (is_wide ? wide_scales[block] : to_float(narrow_scales[block])) * input[index / columns * depth + k];
      sum += term;
      magnitude += std::abs(term);
    }
    ASSERT_NEAR(output[index], sum, 2e-6 * magnitude)
        << rows << " × " << blocks << " × " << block_size << " × " << columns;
  }
}

TEST(BlockwiseKernels, MatchPlainLoopsOnEveryTile) {
  Random random(1);
  for (GemmType type : {kRoundedQb4w, kF32Qb4w, kF32Qb8w, kF32Qbu8w, kF32Coded}) {
    for_each_variant(*type.kernels, [&](const GemmKernels& all) {
      for (const TileShape& shape : all.shapes) {
        if (shape.columns == 0) continue;
        GemmKernels kernels = all;
        std::ranges::fill(kernels.shapes, TileShape{});
        kernels.shapes[0] = shape;
        const OnlyTable only(kernels);
        GemmType alone = type;
        alone.kernels = only.family();
        for (size_t rows = 1; rows <= shape.max_rows + 1U; ++rows)
          check_product(random, alone, rows, random.between(1, 2 * shape.columns), random.pick({16, 32, 48, 128}),
                        random.between(1, 3));
        check_product(random, alone, 1, 140, 32, 2);
        check_product(random, alone, 13, 6, 1024, 3);  // Its depth is taken in pieces.
      }
    });
  }
}

TEST(BlockwiseKernels, RoundingKeepsNanAndTakesZerosAndTinyNumbers) {
  constexpr size_t kDepth = 32;
  const std::vector<uint8_t> ones(kDepth / 2, 0x99);
  const float scale = 1;
  for_each_variant(families::kRoundingGemm, [&](const GemmKernels& kernels) {
    const OnlyTable only(kernels);
    GemmType type = kRoundedQb4w;
    type.kernels = only.family();
    GemmArguments a = scaled_arguments(type, kDepth, 8, &scale, ones.data(), nullptr, -INFINITY, INFINITY, 0, nullptr);
    a.block_scale_element = kFloat;
    FullyConnected op;
    ASSERT_SUCCESS(op.create({kDepth, 1, kDepth, 1}, a));
    ASSERT_SUCCESS(op.reshape(1));
    for (const float special : {0.0F, 1e-44F, 3.0F, NAN, INFINITY}) {
      std::vector<float> input(kDepth);
      input[19] = special;
      float output = 7;
      ASSERT_SUCCESS(op.setup(input.data(), &output, nullptr));
      op.run(Threads(nullptr));
      EXPECT_TRUE(std::isfinite(special) ? std::abs(output - special) < 1e-6 : !std::isfinite(output)) << special;
    }
  });
}

}  // namespace
}  // namespace weebill::test
