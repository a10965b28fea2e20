#include "operators/window.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "test/support/operator.h"
#include "test/support/random.h"

namespace weebill::test {
namespace {

constexpr uint32_t kSame = XNN_FLAG_TENSORFLOW_SAME_PADDING;

std::vector<size_t> indices(Range range) {
  std::vector<size_t> result;
  for (size_t index = range.begin; index != range.end && result.size() < 100; ++index) result.push_back(index);
  return result;
}

/// Holds the axis to a window that is moved step by step over an input with the given padding.
void expect_axis(const WindowAxis& axis, int input, int taps, int stride, int dilation, int before, int after) {
  std::vector<size_t> inside_outputs;
  size_t output = 0;
  for (int start = -before; start + (taps - 1) * dilation < input + after; start += stride, ++output) {
    std::vector<size_t> inside_taps;
    for (int tap = 0; tap < taps; ++tap) {
      const int index = start + tap * dilation;
      ASSERT_EQ(axis.input_index(output, tap), static_cast<size_t>(index));
      if (index >= 0 && index < input) inside_taps.push_back(tap);
    }
    ASSERT_EQ(indices(axis.inside_taps(output)), inside_taps);
    if (std::ssize(inside_taps) == taps) inside_outputs.push_back(output);
  }
  EXPECT_EQ(axis.output, output);
  EXPECT_EQ(indices(axis.inside_outputs()), inside_outputs);
  EXPECT_EQ(axis.is_identity(), taps == 1 && stride == 1 && before == 0 && after == 0);
}

TEST(Window, SlidesAsAPlainLoopDoes) {
  Random random(1);
  const auto between = [&](int low, int high) { return static_cast<uint32_t>(random.integer(low, high)); };
  for (int trial = 0; trial < 2000; ++trial) {
    SCOPED_TRACE(trial);
    const Window window = {between(0, 5), between(0, 5), between(0, 5), between(0, 5), between(1, 4),
                           between(1, 4), between(1, 5), between(1, 5), between(1, 3), between(1, 3)};
    const uint32_t height = between(1, 12);
    const uint32_t width = between(1, 12);
    ASSERT_SUCCESS(window.validate(0));
    WindowAxis rows = {};
    WindowAxis columns = {};
    const Status status = window.slide(0, height, width, rows, columns);
    if ((window.height - 1) * window.dilation_height >= window.pad_top + height + window.pad_bottom ||
        (window.width - 1) * window.dilation_width >= window.pad_left + width + window.pad_right) {
      ASSERT_TRUE(refused(status, "doesn't fit"));
      continue;
    }
    ASSERT_SUCCESS(status);
    expect_axis(rows, height, window.height, window.stride_height, window.dilation_height, window.pad_top,
                window.pad_bottom);
    expect_axis(columns, width, window.width, window.stride_width, window.dilation_width, window.pad_left,
                window.pad_right);
  }
}

TEST(Window, SamePaddingPutsTheOddPixelLastAndIsNeverNegative) {
  const struct {
    uint32_t input, taps, stride, dilation, before, after;
  } cases[] = {{22, 3, 1, 2, 2, 2}, {9, 4, 1, 1, 1, 2},  {224, 3, 2, 1, 0, 1}, {7, 3, 2, 1, 1, 1},
               {8, 1, 4, 1, 0, 0},  {10, 2, 5, 1, 0, 0}, {1, 5, 1, 3, 6, 6},   {6, 1, 1, 1, 0, 0}};
  for (const auto& [input, taps, stride, dilation, before, after] : cases) {
    SCOPED_TRACE(input);
    const Window window = {0, 0, 0, 0, taps, taps, stride, stride, dilation, dilation};
    ASSERT_SUCCESS(window.validate(kSame));
    WindowAxis axes[2] = {};
    ASSERT_SUCCESS(window.slide(kSame, input, input, axes[0], axes[1]));
    for (const WindowAxis& axis : axes) {
      EXPECT_EQ(axis.output, (input + stride - 1) / stride);
      EXPECT_EQ(axis.pad_before, before);
      if (input < 100) expect_axis(axis, input, taps, stride, dilation, before, after);
    }
  }
}

TEST(Window, RefusesBadAttributes) {
  const std::pair<uint32_t Window::*, const char*> sizes[] = {
      {&Window::height, "window's height is 0"},          {&Window::width, "window's width is 0"},
      {&Window::stride_height, "stride's height is 0"},   {&Window::stride_width, "stride's width is 0"},
      {&Window::dilation_height, "dilation_height is 0"}, {&Window::dilation_width, "dilation_width is 0"}};
  for (const auto& [member, phrase] : sizes) {
    Window window;
    window.*member = 0;
    EXPECT_TRUE(refused(window.validate(0), phrase));
  }
  for (const auto member : {&Window::pad_top, &Window::pad_right, &Window::pad_bottom, &Window::pad_left}) {
    Window window;
    window.*member = 1;
    EXPECT_TRUE(refused(window.validate(kSame), "explicit padding"));
  }
}

TEST(Window, RefusesBadImages) {
  const auto slide = [](const Window& window, uint32_t flags, size_t height, size_t width) {
    WindowAxis rows = {};
    WindowAxis columns = {};
    return window.slide(flags, height, width, rows, columns);
  };
  EXPECT_TRUE(refused(slide({}, 0, 0, 1), "input_height is 0"));
  EXPECT_TRUE(refused(slide({}, kSame, 1, 0), "input_width is 0"));
  EXPECT_TRUE(refused(slide({0, 0, 0, 0, 3, 3, 1, 1, 9, 9}, 0, 16, 16), "the window of 19 doesn't fit"));
  EXPECT_TRUE(refused(slide({2, 0, 0, 0}, 0, SIZE_MAX - 1, 1), "overflows"));
  EXPECT_TRUE(refused(slide({0, 0, 0, 0, 1, UINT32_MAX, 1, 1, 1, UINT32_MAX}, kSame, 1, 1), "overflows"));
}

}  // namespace
}  // namespace weebill::test
