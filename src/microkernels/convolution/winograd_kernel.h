#pragma once

#include "microkernels/convolution/winograd.h"
#include "microkernels/simd/lanes.h"

namespace weebill {
namespace {

/// One axis of F(2, 3), which interpolates at 0, ±1 and ∞.
template <class Simd>
struct TwoOutputs {
  using Float = typename Simd::Float;
  static constexpr size_t kOutputs = 2;

  static WEEBILL_INLINE void filter(const Float (&g)[3], Float (&u)[4]) {
    u[0] = -g[0];
    u[1] = (g[0] + g[2] + g[1]) * 0.5F;
    u[2] = (g[0] + g[2] - g[1]) * 0.5F;
    u[3] = g[2];
  }

  static WEEBILL_INLINE void input(const Float (&d)[4], Float (&v)[4]) {
    v[0] = d[2] - d[0];
    v[1] = d[2] + d[1];
    v[2] = d[2] - d[1];
    v[3] = d[3] - d[1];
  }

  static WEEBILL_INLINE void output(const Float (&m)[4], Float (&y)[2]) {
    y[0] = m[0] + m[1] + m[2];
    y[1] = m[1] - m[2] + m[3];
  }
};

/// One axis of F(4, 3), which interpolates at 0, ±a, ±b and ∞. With a × b near 1 it rounds less than with 1 and 2.
template <class Simd>
struct FourOutputs {
  using Float = typename Simd::Float;
  static constexpr size_t kOutputs = 4;
  static constexpr float kA = 0.625F;
  static constexpr float kB = 1.5F;
  static constexpr float kA2 = kA * kA;
  static constexpr float kB2 = kB * kB;

  static WEEBILL_INLINE Float plus(Float x, float factor, Float y) { return Simd::fma(Simd::broadcast(factor), y, x); }

  static WEEBILL_INLINE void filter(const Float (&g)[3], Float (&u)[6]) {
    const auto at_pair = [&](float p, float other, Float* pair) WEEBILL_INLINE_LAMBDA {
      const float scale = 1 / (2 * p * p * (p * p - other * other));
      const Float even = plus(g[0], p * p, g[2]);
      pair[0] = plus(even, p, g[1]) * scale;
      pair[1] = plus(even, -p, g[1]) * scale;
    };
    u[0] = g[0] * (1 / (kA2 * kB2));
    at_pair(kA, kB, u + 1);
    at_pair(kB, kA, u + 3);
    u[5] = g[2];
  }

  static WEEBILL_INLINE void input(const Float (&d)[6], Float (&v)[6]) {
    const auto at_pair = [&](float p, float other, Float* pair) WEEBILL_INLINE_LAMBDA {
      const Float even = plus(d[4], -other * other, d[2]);
      const Float odd = plus(d[3], -other * other, d[1]);
      pair[0] = plus(even, p, odd);
      pair[1] = plus(even, -p, odd);
    };
    v[0] = plus(plus(d[4], -(kA2 + kB2), d[2]), kA2 * kB2, d[0]);
    at_pair(kA, kB, v + 1);
    at_pair(kB, kA, v + 3);
    v[5] = plus(plus(d[5], -(kA2 + kB2), d[3]), kA2 * kB2, d[1]);
  }

  static WEEBILL_INLINE void output(const Float (&m)[6], Float (&y)[4]) {
    const Float even_a = m[1] + m[2];
    const Float odd_a = m[1] - m[2];
    const Float even_b = m[3] + m[4];
    const Float odd_b = m[3] - m[4];
    y[0] = m[0] + even_a + even_b;
    y[1] = plus(odd_a * kA, kB, odd_b);
    y[2] = plus(even_a * kA2, kB2, even_b);
    y[3] = plus(plus(m[5], kA2 * kA, odd_a), kB2 * kB, odd_b);
  }
};

/// Applies `along` down the columns of a square and then across its rows. It reads all before it writes any.
template <class Float, size_t In, size_t Out>
WEEBILL_INLINE void transform_square(auto along, auto read, auto write) {
  Float half[Out][In];
  WEEBILL_UNROLL
  for (size_t x = 0; x < In; ++x) {
    Float column[In];
    Float result[Out];
    WEEBILL_UNROLL
    for (size_t y = 0; y < In; ++y) column[y] = read(y * In + x);
    along(column, result);
    WEEBILL_UNROLL
    for (size_t y = 0; y < Out; ++y) half[y][x] = result[y];
  }
  WEEBILL_UNROLL
  for (size_t y = 0; y < Out; ++y) {
    Float result[Out];
    along(half[y], result);
    WEEBILL_UNROLL
    for (size_t x = 0; x < Out; ++x) write(y * Out + x, result[x]);
  }
}

template <class Simd, class Axis>
struct Winograd2d {
  using Float = typename Simd::Float;
  static constexpr size_t kInputs = Axis::kOutputs + 2;

  static void filter(size_t count, float* planes, size_t plane_stride) {
    for_each_remaining_vector<Simd>(0, count, [=](size_t i, auto lanes) WEEBILL_INLINE_LAMBDA {
      transform_square<Float, 3, kInputs>(
          [](auto& from, auto& to) WEEBILL_INLINE_LAMBDA { Axis::filter(from, to); },
          [=](size_t tap) WEEBILL_INLINE_LAMBDA { return lanes.load(planes + tap * plane_stride + i); },
          [=](size_t point, Float u) WEEBILL_INLINE_LAMBDA { lanes.store(planes + point * plane_stride + i, u); });
    });
  }

  static void input(size_t channels, const float* const* pixels, float* points, size_t point_stride) {
    for_each_remaining_vector<Simd>(0, channels, [=](size_t c, auto lanes) WEEBILL_INLINE_LAMBDA {
      float* target = points + c;
      transform_square<Float, kInputs, kInputs>(
          [](auto& from, auto& to) WEEBILL_INLINE_LAMBDA { Axis::input(from, to); },
          [=](size_t pixel) WEEBILL_INLINE_LAMBDA { return lanes.load(pixels[pixel] + c); },
          [&](size_t /*point*/, Float v) WEEBILL_INLINE_LAMBDA {
            lanes.store(target, v);
            target += point_stride;
          });
    });
  }

  static bool output(size_t channels, const float* points, size_t point_stride, const float* bias,
                     const OutputStage& stage, float* const* pixels) {
    const Float low = Simd::broadcast(stage.min);
    const Float high = Simd::broadcast(stage.max);
    Float total{};
    for_each_remaining_vector<Simd>(0, channels, [=, &total](size_t c, auto lanes) WEEBILL_INLINE_LAMBDA {
      const Float shift = lanes.load(bias + c);
      Float sum{};
      transform_square<Float, kInputs, Axis::kOutputs>(
          [](auto& from, auto& to) WEEBILL_INLINE_LAMBDA { Axis::output(from, to); },
          [=](size_t point) WEEBILL_INLINE_LAMBDA { return lanes.load(points + point * point_stride + c); },
          [=, &sum](size_t pixel, Float y) WEEBILL_INLINE_LAMBDA {
            sum = pixel == 0 ? y : sum + y;
            lanes.store(pixels[pixel] + c, Simd::clamp(y + shift, low, high));
          });
      total += sum;
    });
    return __builtin_isfinite(Simd::sum_lanes(total));
  }

  static constexpr WinogradTransforms kTransforms{Axis::kOutputs, filter, input, output};
};

template <class Simd>
consteval WinogradKernels winograd_kernels() {
  return {Winograd2d<Simd, TwoOutputs<Simd>>::kTransforms, Winograd2d<Simd, FourOutputs<Simd>>::kTransforms};
}

}  // namespace
}  // namespace weebill
