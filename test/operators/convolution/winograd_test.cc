#include "operators/convolution/winograd.h"

#include <cmath>

#include "dispatch/families.h"
#include "microkernels/convolution/winograd.h"
#include "operators/convolution/convolution.h"
#include "test/support/allocator.h"
#include "test/support/operator.h"
#include "test/support/pixels.h"

namespace weebill::test {
namespace {

/// As docs/models.md states it: a multiple of the largest input times the Euclidean norm of the filter.
constexpr double kError = 1e-5;

ConvolutionShape dense_3x3(size_t inputs, size_t outputs) {
  return {{1, 1, 1, 1, 3, 3}, 1, inputs, outputs, inputs, outputs};
}

void check(Random& random, const WinogradTransforms& transforms, const ConvolutionShape& shape, size_t batch,
           size_t height, size_t width) {
  const Window& w = shape.window;
  const size_t inputs = shape.group_input_channels;
  const size_t outputs = shape.group_output_channels;
  const size_t rows = height + w.pad_top + w.pad_bottom - 2;
  const size_t columns = width + w.pad_left + w.pad_right - 2;
  const std::vector<double> values = random_values(random, PixelType::kF32, batch * height * width * inputs);
  const Guarded<float> bias(random.values<float>(outputs), random.edge());
  const Guarded<float> filters(random.values<float>(outputs * shape.depth()), random.edge());
  for (size_t o = 0; o < outputs; ++o) {
    const std::span<float> filter = filters.subspan(o * shape.depth(), shape.depth());
    float squares = 0;
    for (const float weight : filter) squares += weight * weight;
    for (float& weight : filter) weight /= std::sqrt(squares);
  }

  std::vector<double> expected;
  for (size_t pixel = 0; pixel < batch * rows * columns; ++pixel) {
    for (size_t o = 0; o < outputs; ++o) {
      double sum = bias[o];
      for (size_t tap = 0; tap < 9; ++tap) {
        const size_t y = pixel / columns % rows + tap / 3 - w.pad_top;
        const size_t x = pixel % columns + tap % 3 - w.pad_left;
        if (y >= height || x >= width) continue;
        const double* source = &values[((pixel / columns / rows * height + y) * width + x) * inputs];
        for (size_t c = 0; c < inputs; ++c) sum += source[c] * filters[(o * 9 + tap) * inputs + c];
      }
      expected.push_back(std::max(sum, -1.0));
    }
  }

  const Pixels input(PixelType::kF32, batch * height * width, inputs, shape.input_stride, random.edge());
  input.assign(values);
  Winograd op;
  ASSERT_SUCCESS(op.create(
      shape, float_arguments(gemm_types::kF32, filters.data(), bias.data(), -1, INFINITY, 0, nullptr), transforms));
  std::vector<double> on_one_thread;
  for (const size_t threads : {1, 2, 3, 8}) {
    const Pixels output(PixelType::kF32, batch * rows * columns, outputs, shape.output_stride, random.edge());
    Buffer scratch;
    ASSERT_SUCCESS(op.reshape(batch, height, width, threads, scratch));
    ASSERT_SUCCESS(op.setup(input.data(), output.data()));
    op.run(Threads(pool_of(threads), true));
    ASSERT_TRUE(output.holds(expected, kError)) << inputs << " to " << outputs << " channels";
    if (threads == 1) on_one_thread = output.values();
    ASSERT_TRUE(output.values() == on_one_thread) << threads << " threads";
  }
}

TEST(Winograd, MatchesPlainLoopsWithTheSameBitsOnAnyThreads) {
  Random random(1);
  for (const WinogradTransforms& transforms : {families::kWinograd.best().small, families::kWinograd.best().large}) {
    for (size_t round = 0; round < 20; ++round) {
      ConvolutionShape shape = dense_3x3(random.between(1, 24), random.between(1, 70));
      Window& w = shape.window;
      for (uint32_t* pad : {&w.pad_top, &w.pad_right, &w.pad_bottom, &w.pad_left}) *pad = random.between(0, 3);
      shape.input_stride += random.between(0, 2);
      shape.output_stride += random.between(0, 2);
      check(random, transforms, shape, random.between(1, 2), random.between(3, 9), random.between(3, 9));
    }
    check(random, transforms, dense_3x3(16, 16), 1, 45, 47);  // Several blocks for each thread.
    check(random, transforms, dense_3x3(512, 17), 1, 5, 5);
    check(random, transforms, dense_3x3(32, 270), 1, 7, 7);  // Threads share out the panels.
  }
}

/// Two images of 9 × 10 pixels, some of whose numbers are `specials`.
void check_specials(Random& random, const WinogradTransforms& transforms, std::initializer_list<float> specials,
                    bool in_filter) {
  constexpr size_t kPixels = 2 * 9 * 10;
  const ConvolutionShape shape = dense_3x3(5, random.pick({3, 70}));
  std::vector<float> input = random.values<float>(kPixels * shape.input_stride);
  std::vector<float> filters = random.values<float>(shape.output_stride * shape.depth(), -0.25F, 0.25F);
  for (float& weight : filters) weight = random.one_in(9) ? 0 : weight;
  std::vector<float>& spoiled = in_filter ? filters : input;
  for (const float special : specials) spoiled[random.between(0, spoiled.size() - 1)] = special;
  const GemmArguments arguments =
      float_arguments(gemm_types::kF32, filters.data(), nullptr, random.pick({0.0F, -INFINITY}), INFINITY, 0, nullptr);

  const Guarded<float> expected(kPixels * shape.output_stride);
  Convolution direct;
  ASSERT_SUCCESS(direct.create(shape, arguments, nullptr));
  ASSERT_SUCCESS(direct.reshape(2, 9, 10, nullptr, nullptr));
  ASSERT_SUCCESS(direct.setup(input.data(), expected.data()));
  direct.run(Threads(nullptr));

  Winograd op;
  ASSERT_SUCCESS(op.create(shape, arguments, transforms));
  // The error of a tile that doesn't overflow follows its largest input.
  const float largest = std::isfinite(*specials.begin()) ? *specials.begin() : 1;
  std::vector<uint32_t> on_one_thread;
  for (const size_t threads : {1, 3}) {
    const Guarded<uint32_t> output(expected.size(), random.edge());
    Buffer scratch;
    ASSERT_SUCCESS(op.reshape(2, 9, 10, threads, scratch));
    ASSERT_SUCCESS(op.setup(input.data(), output.data()));
    const Threads pool(pool_of(threads), true);
    const size_t allocations = allocation_count();
    op.run(pool);
    EXPECT_EQ(allocation_count(), allocations);
    for (size_t i = 0; i < output.size(); ++i) {
      const auto actual = bits_as<float>(output[i]);
      ASSERT_TRUE(std::isnan(expected[i]) ? std::isnan(actual)
                                          : actual == expected[i] || std::abs(actual - expected[i]) <= kError * largest)
          << actual << " for " << expected[i] << " at " << i;
    }
    if (threads == 1) on_one_thread = output.to_vector();
    ASSERT_TRUE(output.to_vector() == on_one_thread);
  }
}

TEST(Winograd, GivesWhatDirectConvolutionDoesWhereNumbersAreNotFinite) {
  Random random(1);
  for (const WinogradTransforms& transforms : {families::kWinograd.best().small, families::kWinograd.best().large}) {
    for (size_t round = 0; round < 4; ++round) {
      check_specials(random, transforms, {NAN}, false);
      check_specials(random, transforms, {INFINITY, -INFINITY, INFINITY, NAN}, false);
      check_specials(random, transforms, {3e38F, -3e38F, 3e38F}, false);  // Only the transforms overflow.
      check_specials(random, transforms, {INFINITY, NAN}, true);
    }
  }
}

TEST(Winograd, IsChosenOnlyWhereItPays) {
  ConvolutionShape shape = dense_3x3(64, 64);
  EXPECT_EQ(Winograd::choose(shape, 56, 56), &families::kWinograd.best().large);
  EXPECT_EQ(Winograd::choose(shape, 1, 1), nullptr);
  EXPECT_EQ(Winograd::choose(dense_3x3(3, 64), 56, 56), nullptr);
  shape.window.stride_width = 2;
  EXPECT_EQ(Winograd::choose(shape, 56, 56), nullptr);
}

}  // namespace
}  // namespace weebill::test
