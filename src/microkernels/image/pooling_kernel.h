// Pooling over the vector traits. See pooling.h for the contracts.
//
// Max and average pooling share one loop nest. A reduction, made for a given number of taps, tells it where to start,
// how to take in a tap and how to finalize.
#pragma once

#include "microkernels/image/pooling.h"
#include "microkernels/simd/defaults.h"
#include "microkernels/simd/packed_lanes.h"
#include "microkernels/simd/scalar.h"

namespace weebill {
namespace {

/// Enough independent vectors to hide their latency and to share the cost of the loops over taps.
constexpr size_t kChains = 4;

template <class Simd>
struct FloatMax {
  using Traits = Simd;
  using Element = float;
  using Value = typename Simd::Float;
  static constexpr bool kNeedsATap = true;

  Value start;
  Value high;

  WEEBILL_INLINE FloatMax(const PoolingParameters& parameters, size_t /*taps*/)
      : start(Simd::broadcast(parameters.output_min)), high(Simd::broadcast(parameters.output_max)) {}
  static WEEBILL_INLINE Value take(Value best, Value tap) {
    return tap != tap ? tap : Simd::max(tap, best);  // NOLINT(misc-redundant-expression): only a NaN differs
  }
  WEEBILL_INLINE Value finalize(Value best) const { return Simd::min(high, best); }
};

/// Compares FP16 as integers, which needs no conversion and doubles the lanes.
template <class Simd>
struct HalfMax {
  using Traits = PackedLanes<Simd, uint16_t>;
  using Element = uint16_t;
  using Bits = typename Traits::Packed;
  using Value = Vector<int16_t, Traits::kLanes>;
  static constexpr bool kNeedsATap = true;

  Value start;
  Value high;

  WEEBILL_INLINE HalfMax(const PoolingParameters& parameters, size_t /*taps*/)
      : start(rank(parameters.output_min)), high(rank(parameters.output_max)) {}
  static WEEBILL_INLINE Value take(Value best, Bits tap) { return greater(best, rank(tap)); }
  WEEBILL_INLINE Bits finalize(Value best) const {
    const Value clamped = best > rank(__builtin_inff()) ? best : lesser(best, high);
    return mirror_negatives(bits_as<Bits>(clamped) + kNegativeNans);
  }

 private:
  static constexpr uint16_t kNegativeNans = 0x3FF;

  /// Turns sign and magnitude into an order that signed integers share, and back.
  static WEEBILL_INLINE Bits mirror_negatives(Bits bits) {
    return bits ^ (bits_as<Bits>(Value(bits_as<Value>(bits) >> 15)) & 0x7FFF);
  }
  /// The negative NaNs would come lowest. The subtraction wraps them round to the top, beside the positive ones.
  static WEEBILL_INLINE Value rank(Bits bits) { return bits_as<Value>(Bits(mirror_negatives(bits) - kNegativeNans)); }
  static WEEBILL_INLINE Value rank(float value) {
    return rank(Traits::broadcast(static_cast<uint16_t>(to_half(value))));
  }
};

template <class Simd, class T>
struct ByteMax {
  using Traits = PackedLanes<Simd, T>;
  using Element = T;
  using Value = typename Traits::Packed;
  static constexpr bool kNeedsATap = true;

  Value start;
  Value high;

  WEEBILL_INLINE ByteMax(const PoolingParameters& parameters, size_t /*taps*/)
      : start(Traits::broadcast(static_cast<T>(parameters.output_min))),
        high(Traits::broadcast(static_cast<T>(parameters.output_max))) {}
  static WEEBILL_INLINE Value take(Value best, Value tap) { return greater(best, tap); }
  WEEBILL_INLINE Value finalize(Value best) const { return lesser(best, high); }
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
  WEEBILL_INLINE Value finalize(Value sum) const { return Simd::clamp(sum * scale, low, high); }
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
  WEEBILL_INLINE Value finalize(Value sum) const {
    return Simd::round_to_int(Simd::clamp(Simd::to_float(sum) * scale, low, high)) + zero_point;
  }
};

/// The input index nearest to a tap, which may lie in the padding.
WEEBILL_INLINE size_t nearest_input(const WindowAxis& axis, size_t output_index, size_t tap) {
  return lesser(subtract_or_zero(output_index * axis.stride + tap * axis.dilation, axis.pad_before), axis.input - 1);
}

/// What a window reads along one axis. The offset and the step are in elements.
struct TapRun {
  size_t offset;
  size_t count;
  size_t step;
};

WEEBILL_INLINE TapRun tap_run(const WindowAxis& axis, size_t output_index, size_t input_stride, bool needs_a_tap) {
  const Range taps = axis.inside_taps(output_index);
  if (taps.size() == 0) return {nearest_input(axis, output_index, 0) * input_stride, needs_a_tap ? 1U : 0U, 0};
  return {axis.input_index(output_index, taps.begin) * input_stride, taps.size(), axis.dilation * input_stride};
}

/// Calls visit(y, x, count) on runs of windows that have the same taps inside the input: each one at the left and right
/// edges, and all those between.
template <class Visit>
WEEBILL_INLINE void for_each_window_run(const PoolingShape& shape, Range rows, Visit visit) {
  const Range inside = shape.columns.inside_outputs();
  for (size_t y = rows.begin; y < rows.end; ++y) {
    for (size_t x = 0, count = 0; x < shape.columns.output; x += count) {
      count = x == inside.begin ? greater<size_t>(inside.size(), 1) : 1;
      visit(y, x, count);
    }
  }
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
  for (size_t i = 0; i < Count; ++i) lanes.store(output + i * output_step, reduction.finalize(values[i]));
}

template <class Reduction>
void pool_rows(const PoolingShape& shape, const PoolingParameters& parameters, Range rows,
               const PoolingTensors& tensors) {
  using Traits = typename Reduction::Traits;
  using T = typename Reduction::Element;
  constexpr size_t kLanes = Traits::kLanes;
  const size_t channels = shape.channels;
  const size_t window_step = shape.columns.stride * shape.input_stride;
  const size_t output_step = shape.output_stride;
  const size_t wide_channels = round_down(channels, kChains * kLanes);

  for_each_window_run(shape, rows, [&](size_t y, size_t x, size_t count) WEEBILL_INLINE_LAMBDA {
    const TapRun down = tap_run(shape.rows, y, shape.columns.input * shape.input_stride, Reduction::kNeedsATap);
    const TapRun across = tap_run(shape.columns, x, shape.input_stride, Reduction::kNeedsATap);
    const Reduction reduction(parameters, down.count * across.count);
    const T* input = at<T>(tensors.input) + down.offset + across.offset;
    T* output = at<T>(tensors.output) + (y * shape.columns.output + x) * output_step;

    size_t pixel = 0;
    for (; pixel + kChains <= count; pixel += kChains) {
      for_each_vector<Traits>(channels, [&](size_t c, auto lanes) WEEBILL_INLINE_LAMBDA {
        reduce_windows<kChains>(reduction, down, across, lanes, input + pixel * window_step + c, window_step,
                                output + pixel * output_step + c, output_step);
      });
    }
    for (; pixel < count; ++pixel) {
      const T* source = input + pixel * window_step;
      T* target = output + pixel * output_step;
      for (size_t c = 0; c < wide_channels; c += kChains * kLanes) {
        reduce_windows<kChains>(reduction, down, across, AllLanes<Traits>{}, source + c, kLanes, target + c, kLanes);
      }
      for_each_vector<Traits>(channels - wide_channels, [&](size_t c, auto lanes) WEEBILL_INLINE_LAMBDA {
        reduce_windows<1>(reduction, down, across, lanes, source + wide_channels + c, 0, target + wide_channels + c, 0);
      });
    }
  });
}

/// The first maximum of `Count` vectors that lie `step` apart, and its tap.
template <class Simd, size_t Count>
struct FirstMaxima {
  typename Simd::Float values[Count];
  typename Simd::Int taps[Count];

  /// `first_row` and `first_column` are the first taps inside the input. Those before them repeat the same pixel and so
  /// win its ties, which gives it the number 0. Those after the last never win.
  template <class Lanes>
  WEEBILL_INLINE FirstMaxima(Lanes lanes, const float* input, size_t step, TapRun down, TapRun across, size_t first_row,
                             size_t first_column, size_t height) {
    WEEBILL_UNROLL
    for (size_t i = 0; i < Count; ++i) {
      values[i] = Simd::broadcast(-__builtin_inff());
      taps[i] = Simd::broadcast(0);
    }
    for (size_t x = 0; x < across.count; ++x) {
      const size_t top_tap = x == 0 ? 0 : (first_column + x) * height;
      for (size_t y = 0; y < down.count; ++y) {
        const auto tap = Simd::broadcast(static_cast<int32_t>(top_tap + (y == 0 ? 0 : first_row + y)));
        WEEBILL_UNROLL
        for (size_t i = 0; i < Count; ++i) {
          const auto value = lanes.load(input + x * across.step + y * down.step + i * step);
          const auto stays = (value <= values[i]) | (values[i] != values[i]);  // NOLINT(misc-redundant-expression): NaN
          taps[i] = stays ? taps[i] : tap;
          values[i] = stays ? values[i] : value;
        }
      }
    }
  }
};

template <class Simd>
void argmax_rows(const PoolingShape& shape, const PoolingParameters& /*parameters*/, Range rows,
                 const PoolingTensors& tensors) {
  const size_t channels = shape.channels;
  const size_t height = shape.rows.taps;
  const size_t window_step = shape.columns.stride * shape.input_stride;
  const size_t output_step = shape.output_stride;
  const size_t index_step = shape.index_stride;

  for_each_window_run(shape, rows, [&](size_t y, size_t x, size_t count) WEEBILL_INLINE_LAMBDA {
    const TapRun down = tap_run(shape.rows, y, shape.columns.input * shape.input_stride, true);
    const TapRun across = tap_run(shape.columns, x, shape.input_stride, true);
    const size_t first_row = shape.rows.inside_taps(y).begin;
    const size_t first_column = shape.columns.inside_taps(x).begin;
    const float* input = at<float>(tensors.input) + down.offset + across.offset;
    float* output = at<float>(tensors.output) + (y * shape.columns.output + x) * output_step;
    int32_t* index = at<int32_t>(tensors.index) + (y * shape.columns.output + x) * index_step;

    size_t pixel = 0;
    const auto pool = [&]<size_t Count>() WEEBILL_INLINE_LAMBDA {
      for (; pixel + Count <= count; pixel += Count) {
        for_each_vector<Simd>(channels, [&](size_t c, auto lanes) WEEBILL_INLINE_LAMBDA {
          const FirstMaxima<Simd, Count> maxima(lanes, input + pixel * window_step + c, window_step, down, across,
                                                first_row, first_column, height);
          WEEBILL_UNROLL
          for (size_t i = 0; i < Count; ++i) {
            lanes.store(output + (pixel + i) * output_step + c, maxima.values[i]);
            lanes.store(index + (pixel + i) * index_step + c, maxima.taps[i]);
          }
        });
      }
    };
    pool.template operator()<kChains>();
    pool.template operator()<1>();
  });
}

template <class Simd>
void unpool_rows(const PoolingShape& shape, const PoolingParameters& /*parameters*/, Range rows,
                 const PoolingTensors& tensors) {
  const size_t channels = shape.channels;
  const size_t input_step = shape.input_stride;
  const size_t index_step = shape.index_stride;
  const size_t window_step = shape.columns.stride * shape.output_stride;

  for_each_window_run(shape, rows, [&](size_t y, size_t x, size_t count) WEEBILL_INLINE_LAMBDA {
    const Range down = shape.rows.inside_taps(y);
    const Range across = shape.columns.inside_taps(x);
    if (down.size() == 0 || across.size() == 0) return;
    const int32_t* input = at<int32_t>(tensors.input) + (y * shape.columns.output + x) * input_step;
    const int32_t* index = at<int32_t>(tensors.index) + (y * shape.columns.output + x) * index_step;
    for (size_t row = 0; row < shape.rows.taps; ++row) {
      for (size_t column = 0; column < shape.columns.taps; ++column) {
        const size_t first_target =
            nearest_input(shape.rows, y, row) * shape.columns.input + nearest_input(shape.columns, x, column);
        int32_t* output = at<int32_t>(tensors.output) + first_target * shape.output_stride;
        const auto tap = Simd::broadcast(static_cast<int32_t>(column * shape.rows.taps + row));
        // Taps in the padding share a pixel with their neighbour. Only the first to reach it may zero it.
        const bool is_first = (row == 0 || (row > down.begin && row < down.end)) &&
                              (column == 0 || (column > across.begin && column < across.end));
        for (size_t pixel = 0; pixel < count; ++pixel) {
          for_each_vector<Simd>(channels, [&](size_t c, auto lanes) WEEBILL_INLINE_LAMBDA {
            int32_t* target = output + pixel * window_step + c;
            const auto value = lanes.load(input + pixel * input_step + c);
            const auto otherwise = is_first ? typename Simd::Int{} : lanes.load(target);
            lanes.store(target, lanes.load(index + pixel * index_step + c) == tap ? value : otherwise);
          });
        }
      }
    }
  });
}

template <class Simd>
constexpr PoolingKernels pooling_kernels() {
  return {
      .max_f32 = pool_rows<FloatMax<Simd>>,
      .max_f16 = pool_rows<HalfMax<Simd>>,
      .max_s8 = pool_rows<ByteMax<Simd, int8_t>>,
      .max_u8 = pool_rows<ByteMax<Simd, uint8_t>>,
      .average_f32 = pool_rows<FloatAverage<Simd, float>>,
      .average_f16 = pool_rows<FloatAverage<HalfSimd<Simd>, Half>>,
      .average_qu8 = pool_rows<QuantizedAverage<Simd>>,
      .argmax_f32 = argmax_rows<Simd>,
      .unpool_x32 = unpool_rows<Simd>,
  };
}

}  // namespace
}  // namespace weebill
