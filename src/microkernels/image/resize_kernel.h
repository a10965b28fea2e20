// Bilinear resizing in two passes. See resize.h for the contract.
//
// A strip of an input row is stretched to the output's width in a stack buffer, and two such rows are blended into an
// output row. Enlarging reuses a stretched row for several output rows, and the blend fills its vectors however few the
// channels are.
#pragma once

#include "microkernels/image/resize.h"
#include "microkernels/simd/defaults.h"
#include "microkernels/simd/scalar.h"

namespace weebill {
namespace {

constexpr size_t kStripElements = 2048;
constexpr size_t kNarrowChannels = 4;

/// The pixels and channels of a strip. Its stretched rows hold them without gaps.
struct Strip {
  const ResizeTap* columns;
  size_t pixels;
  size_t channels;
};

template <class T>
using Blended = std::conditional_t<sizeof(T) == 1, int32_t, float>;

template <class T>
WEEBILL_INLINE Blended<T> weight_of(const ResizeTap& tap) {
  if constexpr (sizeof(T) == 1) {
    return tap.fixed_weight;
  } else {
    return tap.weight;
  }
}

/// Integers come out with kResizeWeightBits more fractional bits. Floats are weighted one by one, since their
/// difference could overflow, or be NaN between two infinities.
template <class Simd, class V>
WEEBILL_INLINE V blend(V first, V second, V weight) {
  if constexpr (std::is_same_v<V, typename Simd::Int>) {
    return first * (1 << kResizeWeightBits) + (second - first) * weight;
  } else {
    return Simd::fma(second, weight, first * (1.0F - weight));
  }
}

/// May write up to a vector past the strip's end.
template <class Simd, class T>
void stretch_pixels(Strip strip, const T* row, size_t input_stride, Blended<T>* stretched) {
  for (size_t pixel = 0; pixel < strip.pixels; ++pixel, stretched += strip.channels) {
    const ResizeTap& tap = strip.columns[pixel];
    const T* first = row + tap.first * input_stride;
    const T* second = row + tap.second * input_stride;
    const auto weight = Simd::broadcast(weight_of<T>(tap));
    for_each_vector<Simd>(strip.channels, [&](size_t c, auto lanes) WEEBILL_INLINE_LAMBDA {
      Simd::store(stretched + c, blend<Simd>(lanes.load(first + c), lanes.load(second + c), weight));
    });
  }
}

/// The same for pixels that would leave a vector mostly empty, which are gathered side by side first. That happens well
/// before they are loaded, because a wide load stalls on narrow stores that are still under way.
template <class Simd, class T, size_t Channels>
void stretch_narrow_pixels(Strip strip, const T* row, size_t input_stride, Blended<T>* stretched) {
  constexpr size_t kBatch = 128;
  constexpr size_t kWeightLanes = Channels == 1 ? 1 : kNarrowChannels;
  alignas(kCacheLineBytes) T first[kBatch * Channels];
  alignas(kCacheLineBytes) T second[kBatch * Channels];
  for (size_t begin = 0; begin < strip.pixels; begin += kBatch, stretched += kBatch * Channels) {
    const size_t count = lesser(kBatch, strip.pixels - begin);
    for (size_t i = 0; i < count; ++i) {
      const ResizeTap& tap = strip.columns[begin + i];
      __builtin_memcpy(first + i * Channels, row + tap.first * input_stride, Channels * sizeof(T));
      __builtin_memcpy(second + i * Channels, row + tap.second * input_stride, Channels * sizeof(T));
      store_unaligned(stretched + i * Channels, weight_of<T>(tap) - Vector<Blended<T>, kWeightLanes>{});
    }
    for_each_vector<Simd>(count * Channels, [&](size_t i, auto lanes) WEEBILL_INLINE_LAMBDA {
      Simd::store(stretched + i, blend<Simd>(lanes.load(first + i), lanes.load(second + i), lanes.load(stretched + i)));
    });
  }
}

template <class Simd, class T>
WEEBILL_INLINE void blend_rows(const Blended<T>* upper, const Blended<T>* lower, const ResizeTap& tap, size_t count,
                               T* output) {
  const auto weight = Simd::broadcast(weight_of<T>(tap));
  for_each_vector<Simd>(count, [&](size_t i, auto lanes) WEEBILL_INLINE_LAMBDA {
    auto value = blend<Simd>(lanes.load(upper + i), lanes.load(lower + i), weight);
    if constexpr (sizeof(T) == 1) value = (value + (1 << (2 * kResizeWeightBits - 1))) >> (2 * kResizeWeightBits);
    lanes.store(output + i, value);
  });
}

template <class Simd, class T>
void resize_strip(const ResizeShape& shape, Strip strip, Range rows, const T* input, T* output) {
  // The two rows that an output row needs are neighbours or the same, so each can be kept by its parity.
  alignas(kCacheLineBytes) Blended<T> stretched[2][kStripElements + greater(Simd::kLanes, kNarrowChannels)];
  size_t held[2] = {SIZE_MAX, SIZE_MAX};
  const auto stretch = strip.channels == 1   ? stretch_narrow_pixels<Simd, T, 1>
                       : strip.channels == 2 ? stretch_narrow_pixels<Simd, T, 2>
                       : strip.channels == 3 ? stretch_narrow_pixels<Simd, T, 3>
                       : strip.channels == 4 ? stretch_narrow_pixels<Simd, T, 4>
                                             : stretch_pixels<Simd, T>;
  const auto stretched_row = [&](size_t row) WEEBILL_INLINE_LAMBDA {
    if (held[row % 2] != row) {
      stretch(strip, input + row * shape.input_width * shape.input_stride, shape.input_stride, stretched[row % 2]);
      held[row % 2] = row;
    }
    return stretched[row % 2];
  };

  const bool is_dense = shape.output_stride == strip.channels;
  const size_t runs = is_dense ? 1 : strip.pixels;
  const size_t run = is_dense ? strip.pixels * strip.channels : strip.channels;
  for (size_t y = rows.begin; y < rows.end; ++y) {
    const ResizeTap tap = shape.rows[y];
    const Blended<T>* upper = stretched_row(tap.first);
    const Blended<T>* lower = stretched_row(tap.second);
    for (size_t i = 0; i < runs; ++i) {
      blend_rows<Simd>(upper + i * run, lower + i * run, tap, run,
                       output + (y * shape.output_width + i) * shape.output_stride);
    }
  }
}

template <class Simd, class T>
void resize_rows(const ResizeShape& shape, Range rows, const void* input, void* output) {
  for (size_t channel = 0; channel < shape.channels; channel += kStripElements) {
    const size_t channels = lesser(kStripElements, shape.channels - channel);
    const size_t pixels = kStripElements / channels;
    for (size_t x = 0; x < shape.output_width; x += pixels) {
      resize_strip<Simd>(shape, {shape.columns + x, lesser(pixels, shape.output_width - x), channels}, rows,
                         at<T>(input) + channel, at<T>(output) + x * shape.output_stride + channel);
    }
  }
}

template <class Simd>
constexpr ResizeKernels resize_kernels() {
  return {resize_rows<Simd, float>, resize_rows<HalfSimd<Simd>, Half>, resize_rows<Simd, int8_t>,
          resize_rows<Simd, uint8_t>};
}

}  // namespace
}  // namespace weebill
