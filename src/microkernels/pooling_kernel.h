// Pooling over the vector traits. See pooling.h for the contracts.
//
// Max and average pooling share one loop nest. A reduction, made for a given number of taps, tells it where to start,
// how to take in a tap and how to finish.
#pragma once

#include "microkernels/pooling.h"
#include "microkernels/simd/defaults.h"
#include "microkernels/simd/packed_bytes.h"

namespace weebill {
namespace {

template <class Simd, class T>
struct FloatMax {
  using Traits = Simd;
  using Element = T;
  using Value = typename Simd::Float;
  static constexpr bool kNeedsATap = true;

  Value start;
  Value high;

  WEEBILL_INLINE FloatMax(const PoolingParameters& parameters, size_t /*taps*/)
      : start(Simd::broadcast(parameters.output_min)), high(Simd::broadcast(parameters.output_max)) {}
  static WEEBILL_INLINE Value take(Value best, Value tap) {
    return tap != tap ? tap : Simd::max(tap, best);  // NOLINT(misc-redundant-expression): only a NaN differs
  }
  WEEBILL_INLINE Value finish(Value best) const { return Simd::min(high, best); }
};

template <class Simd, class T>
struct ByteMax {
  using Traits = PackedBytes<Simd, T>;
  using Element = T;
  using Value = typename Traits::Bytes;
  static constexpr bool kNeedsATap = true;

  Value start;
  Value high;

  WEEBILL_INLINE ByteMax(const PoolingParameters& parameters, size_t /*taps*/)
      : start(Traits::broadcast(static_cast<T>(parameters.output_min))),
        high(Traits::broadcast(static_cast<T>(parameters.output_max))) {}
  static WEEBILL_INLINE Value take(Value best, Value tap) { return tap > best ? tap : best; }
  WEEBILL_INLINE Value finish(Value best) const { return high < best ? high : best; }
};

template <class Simd, class T>
struct FloatAverage {
  using Traits = Simd;
  using Element = T;
  using Value = typename Simd::Float;
  static constexpr bool kNeedsATap = false;

  Value start{};
  Value scale;
  Value low;
  Value high;

  WEEBILL_INLINE FloatAverage(const PoolingParameters& parameters, size_t taps)
      : scale(Simd::broadcast(1 / static_cast<float>(greater<size_t>(taps, 1)))),
        low(Simd::broadcast(parameters.output_min)),
        high(Simd::broadcast(parameters.output_max)) {}
  static WEEBILL_INLINE Value take(Value sum, Value tap) { return sum + tap; }
  WEEBILL_INLINE Value finish(Value sum) const { return Simd::clamp(sum * scale, low, high); }
};

template <class Simd>
struct QuantizedAverage {
  using Traits = Simd;
  using Element = uint8_t;
  using Value = typename Simd::Int;
  static constexpr bool kNeedsATap = false;

  Value start;
  Value zero_point;
  typename Simd::Float scale;
  typename Simd::Float low;
  typename Simd::Float high;

  WEEBILL_INLINE QuantizedAverage(const PoolingParameters& parameters, size_t taps)
      : start(Simd::broadcast(-parameters.input_zero_point * static_cast<int32_t>(taps))),
        zero_point(Simd::broadcast(parameters.output_zero_point)),
        scale(Simd::broadcast(parameters.scale)),
        low(Simd::broadcast(parameters.output_min) - Simd::to_float(zero_point)),
        high(Simd::broadcast(parameters.output_max) - Simd::to_float(zero_point)) {}
  static WEEBILL_INLINE Value take(Value sum, Value tap) { return sum + tap; }
  WEEBILL_INLINE Value finish(Value sum) const {
    return Simd::round_to_int(Simd::clamp(Simd::to_float(sum) * scale, low, high)) + zero_point;
  }
};

/// The input index nearest to a tap, which may lie in the padding.
WEEBILL_INLINE size_t nearest_input(const WindowAxis& axis, size_t output_index, size_t tap) {
  return lesser(subtract_or_zero(output_index * axis.stride + tap * axis.dilation, axis.pad_before), axis.input - 1);
}

/// What a window reads along one axis, in elements.
struct TapRun {
  size_t offset;
  size_t count;
  size_t step;
};

template <class Reduction>
WEEBILL_INLINE TapRun tap_run(const WindowAxis& axis, size_t output_index, size_t input_stride) {
  const Range taps = axis.inside_taps(output_index);
  if (taps.size() == 0) return {nearest_input(axis, output_index, 0) * input_stride, Reduction::kNeedsATap ? 1 : 0, 0};
  return {axis.input_index(output_index, taps.begin) * input_stride, taps.size(), axis.dilation * input_stride};
}

/// Reduces `Count` vectors at once, which lie the given steps apart: they may be pixels or channels.
template <size_t Count, class Reduction, class Lanes, class T>
WEEBILL_INLINE void reduce_windows(const Reduction& reduction, TapRun down, TapRun across, Lanes lanes, const T* input,
                                   size_t input_step, T* output, size_t output_step) {
  typename Reduction::Value values[Count];
  WEEBILL_UNROLL
  for (size_t i = 0; i < Count; ++i) values[i] = reduction.start;
  for (size_t y = 0; y < down.count; ++y) {
    for (size_t x = 0; x < across.count; ++x) {
      const T* tap = input + y * down.step + x * across.step;
      WEEBILL_UNROLL
      for (size_t i = 0; i < Count; ++i) values[i] = Reduction::take(values[i], lanes.load(tap + i * input_step));
    }
  }
  WEEBILL_UNROLL
  for (size_t i = 0; i < Count; ++i) lanes.store(output + i * output_step, reduction.finish(values[i]));
}

template <class Reduction>
void pool_rows(const PoolingShape& shape, const PoolingParameters& parameters, Range rows,
               const PoolingTensors& tensors) {
  using Traits = typename Reduction::Traits;
  using T = typename Reduction::Element;
  // Enough independent chains to hide their latency and to share the cost of the loops over taps.
  constexpr size_t kChains = 4;
  constexpr size_t kLanes = Traits::kLanes;
  const size_t channels = shape.channels;
  const size_t window_step = shape.columns.stride * shape.input_stride;
  const size_t output_step = shape.output_stride;
  const Range inside = shape.columns.inside_outputs();

  for (size_t y = rows.begin; y < rows.end; ++y) {
    const TapRun down = tap_run<Reduction>(shape.rows, y, shape.columns.input * shape.input_stride);
    for (size_t x = 0; x < shape.columns.output;) {
      const TapRun across = tap_run<Reduction>(shape.columns, x, shape.input_stride);
      const Reduction reduction(parameters, down.count * across.count);
      const T* input = at<T>(tensors.input) + down.offset + across.offset;
      T* output = at<T>(tensors.output) + (y * shape.columns.output + x) * output_step;

      if (x == inside.begin && inside.size() >= kChains) {
        const size_t pixels = round_down(inside.size(), kChains);
        for (size_t pixel = 0; pixel < pixels; pixel += kChains) {
          for_each_vector<Traits>(channels, [&](size_t c, auto lanes) WEEBILL_INLINE_LAMBDA {
            reduce_windows<kChains>(reduction, down, across, lanes, input + pixel * window_step + c, window_step,
                                    output + pixel * output_step + c, output_step);
          });
        }
        x += pixels;
      } else {
        const size_t wide = round_down(channels, kChains * kLanes);
        for (size_t c = 0; c < wide; c += kChains * kLanes) {
          reduce_windows<kChains>(reduction, down, across, AllLanes<Traits>{}, input + c, kLanes, output + c, kLanes);
        }
        for_each_vector<Traits>(channels - wide, [&](size_t c, auto lanes) WEEBILL_INLINE_LAMBDA {
          reduce_windows<1>(reduction, down, across, lanes, input + wide + c, 0, output + wide + c, 0);
        });
        ++x;
      }
    }
  }
}

template <class Simd>
void argmax_rows(const PoolingShape& shared_shape, const PoolingParameters& /*parameters*/, Range rows,
                 const PoolingTensors& tensors) {
  const PoolingShape shape = shared_shape;
  const size_t row_stride = shape.columns.input * shape.input_stride;
  const auto* input = at<float>(tensors.input);
  for (size_t y = rows.begin; y < rows.end; ++y) {
    for (size_t x = 0; x < shape.columns.output; ++x) {
      const size_t pixel = y * shape.columns.output + x;
      float* output = at<float>(tensors.output) + pixel * shape.output_stride;
      int32_t* index = at<int32_t>(tensors.index) + pixel * shape.index_stride;
      for_each_vector<Simd>(shape.channels, [&](size_t c, auto lanes) WEEBILL_INLINE_LAMBDA {
        typename Simd::Float best = Simd::broadcast(-__builtin_inff());
        typename Simd::Int best_tap{};
        int32_t tap = 0;
        for (size_t column = 0; column < shape.columns.taps; ++column) {
          const float* top = input + nearest_input(shape.columns, x, column) * shape.input_stride + c;
          for (size_t row = 0; row < shape.rows.taps; ++row, ++tap) {
            const auto value = lanes.load(top + nearest_input(shape.rows, y, row) * row_stride);
            const auto candidate = value <= best ? best : value;
            const auto candidate_tap = value <= best ? best_tap : Simd::broadcast(tap);
            // NOLINTBEGIN(misc-redundant-expression): only a NaN differs from itself
            best_tap = best == best ? candidate_tap : best_tap;
            best = best == best ? candidate : best;
            // NOLINTEND(misc-redundant-expression)
          }
        }
        lanes.store(output + c, best);
        lanes.store(index + c, best_tap);
      });
    }
  }
}

template <class Simd>
void unpool_rows(const PoolingShape& shared_shape, const PoolingParameters& /*parameters*/, Range rows,
                 const PoolingTensors& tensors) {
  const PoolingShape shape = shared_shape;
  for (size_t y = rows.begin; y < rows.end; ++y) {
    const Range down = shape.rows.inside_taps(y);
    for (size_t x = 0; x < shape.columns.output && down.size() != 0; ++x) {
      const Range across = shape.columns.inside_taps(x);
      const size_t pixel = y * shape.columns.output + x;
      const int32_t* input = at<int32_t>(tensors.input) + pixel * shape.input_stride;
      const int32_t* index = at<int32_t>(tensors.index) + pixel * shape.index_stride;
      for (size_t row = 0; row < shape.rows.taps; ++row) {
        for (size_t column = 0; column < shape.columns.taps && across.size() != 0; ++column) {
          const size_t target =
              nearest_input(shape.rows, y, row) * shape.columns.input + nearest_input(shape.columns, x, column);
          int32_t* output = at<int32_t>(tensors.output) + target * shape.output_stride;
          const auto tap = Simd::broadcast(static_cast<int32_t>(column * shape.rows.taps + row));
          // Taps in the padding share a pixel with their neighbour. Only the first to reach it may zero it.
          const bool is_first = (row == 0 || (row > down.begin && row < down.end)) &&
                                (column == 0 || (column > across.begin && column < across.end));
          for_each_vector<Simd>(shape.channels, [&](size_t c, auto lanes) WEEBILL_INLINE_LAMBDA {
            const auto otherwise = is_first ? typename Simd::Int{} : lanes.load(output + c);
            lanes.store(output + c, lanes.load(index + c) == tap ? lanes.load(input + c) : otherwise);
          });
        }
      }
    }
  }
}

/// A set that can't convert FP16 passes Scalar as `HalfSimd`.
template <class Simd, class HalfSimd = Simd>
constexpr PoolingKernels pooling_kernels() {
  return {
      .max_f32 = pool_rows<FloatMax<Simd, float>>,
      .max_f16 = pool_rows<FloatMax<HalfSimd, Half>>,
      .max_s8 = pool_rows<ByteMax<Simd, int8_t>>,
      .max_u8 = pool_rows<ByteMax<Simd, uint8_t>>,
      .average_f32 = pool_rows<FloatAverage<Simd, float>>,
      .average_f16 = pool_rows<FloatAverage<HalfSimd, Half>>,
      .average_qu8 = pool_rows<QuantizedAverage<Simd>>,
      .argmax_f32 = argmax_rows<Simd>,
      .unpool_x32 = unpool_rows<Simd>,
  };
}

}  // namespace
}  // namespace weebill
