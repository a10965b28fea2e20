#include "microkernels/image/resize.h"

#include <cmath>

#include "dispatch/families.h"
#include "test/support/pixels.h"
#include "test/support/variants.h"

namespace weebill::test {
namespace {

constexpr ResizeKernel ResizeKernels::* kKernels[] = {&ResizeKernels::f32, &ResizeKernels::f16, &ResizeKernels::s8,
                                                      &ResizeKernels::u8};

/// In no order, and with weights that fixed point holds exactly.
std::vector<ResizeTap> draw_taps(Random& random, size_t input, size_t output) {
  std::vector<ResizeTap> taps(output);
  for (ResizeTap& tap : taps) {
    tap.first = random.between(0, input - 1);
    tap.second = random.between(tap.first, std::min<size_t>(tap.first + 1, input - 1));
    tap.fixed_weight = random.integer(0, 1 << kResizeWeightBits);
    tap.weight = std::ldexp(static_cast<float>(tap.fixed_weight), -kResizeWeightBits);
  }
  return taps;
}

void check(Random& random, PixelType type, size_t channels, size_t output_width, size_t gap) {
  constexpr size_t kHeight = 4;
  const size_t width = random.between(1, 9);
  const Guarded<ResizeTap> rows(draw_taps(random, kHeight, kHeight));
  const Guarded<ResizeTap> columns(draw_taps(random, width, output_width));
  const std::vector<double> values = random_values(random, type, kHeight * width * channels);
  std::vector<double> expected;
  for (const ResizeTap& row : rows) {
    for (size_t i = 0; i < output_width * channels; ++i) {
      const ResizeTap& column = columns[i / channels];
      const auto along = [&](size_t y) {
        const double* line = &values[y * width * channels + i % channels];
        return line[column.first * channels] * (1 - column.weight) + line[column.second * channels] * column.weight;
      };
      const double value = along(row.first) * (1 - row.weight) + along(row.second) * row.weight;
      expected.push_back(size_of(type) == 1 ? std::floor(value + 0.5) : value);
    }
  }
  const ResizeShape shape = {
      rows.data(), columns.data(), width, output_width, channels, channels + random.between(0, 1), channels + gap};
  const Pixels input(type, kHeight * width, channels, shape.input_stride, random.edge());
  input.assign(values);
  for_each_variant(families::kResize, [&](const ResizeKernels& kernels) {
    const Pixels output(type, kHeight * output_width, channels, shape.output_stride, random.edge());
    for (const Range part : {Range{1, kHeight}, Range{0, 1}}) {
      (kernels.*kKernels[static_cast<size_t>(type)])(shape, part, input.data(), output.data());
    }
    ASSERT_TRUE(output.holds(expected, rounding_of(type))) << output_width << " pixels of " << channels << " channels";
  });
}

TEST(ResizeKernel, MatchesPlainLoopsOnEveryRemainderAndAcrossStrips) {
  Random random(1);
  for (const PixelType type : {PixelType::kF32, PixelType::kF16, PixelType::kS8, PixelType::kU8}) {
    for (const size_t gap : {0, 2}) {
      for (size_t count = 1; count <= 35; ++count) {
        check(random, type, count, random.between(1, 9), gap);
        check(random, type, 1 + count % 2 * random.between(0, 3), count, gap);
      }
      check(random, type, 1, 2100, gap);
      check(random, type, 3, 700, gap);
      check(random, type, 2049, 2, gap);
    }
  }
}

}  // namespace
}  // namespace weebill::test
