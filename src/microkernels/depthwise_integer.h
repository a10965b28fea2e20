// Depthwise convolution of 8-bit tensors, over any Dot. A block of channels is one vector of bytes.
//
// The input rows under a window are interleaved in groups on the stack, so that one multiply-add takes a channel's taps
// from several rows. Each column is interleaved once, for all the windows that hold it.
#pragma once

#include "microkernels/depthwise.h"
#include "microkernels/dot/defaults.h"

namespace weebill {
namespace {

/// A group of rows of one column, for a block of channels.
template <class Dot>
struct Interleaved {
  using Bytes = typename Dot::Bytes;
  using Operand = typename Dot::Operand;
  Operand quarters[4];

  WEEBILL_INLINE void set(const Bytes (&rows)[Dot::kGroup]) {
    if constexpr (Dot::kGroup == 1) {
      store_unaligned(quarters, convert_lanes<int16_t, sizeof(Bytes)>(rows[0]));
    } else if constexpr (Dot::kGroup == 2) {
      set_from<uint8_t>(zip<uint8_t, false>(rows[0], rows[1]), zip<uint8_t, true>(rows[0], rows[1]), Bytes{}, Bytes{});
    } else {
      set_from<uint16_t>(zip<uint8_t, false>(rows[0], rows[1]), zip<uint8_t, true>(rows[0], rows[1]),
                         zip<uint8_t, false>(rows[2], rows[3]), zip<uint8_t, true>(rows[2], rows[3]));
    }
  }

 private:
  template <class Unit>
  WEEBILL_INLINE void set_from(Bytes low, Bytes high, Bytes next_low, Bytes next_high) {
    quarters[0] = bits_as<Operand>(zip<Unit, false>(low, next_low));
    quarters[1] = bits_as<Operand>(zip<Unit, true>(low, next_low));
    quarters[2] = bits_as<Operand>(zip<Unit, false>(high, next_high));
    quarters[3] = bits_as<Operand>(zip<Unit, true>(high, next_high));
  }
};

template <class Dot, size_t OutputRows>
class IntegerDepthwise {
 public:
  static void run(const DepthwiseJob& job, Range rows, Range blocks) {
    alignas(kCacheLineBytes) Column staged[kDepthwiseStageBytes / sizeof(Column)];
    const size_t capacity = sizeof(staged) / sizeof(Column) / job.groups;
    const size_t reach = (job.columns.taps - 1) * job.columns.dilation + 1;
    const size_t most_outputs = round_down((capacity - reach) / job.columns.stride + 1, kPixels);
    const size_t chunk = lesser(most_outputs, round_up(job.columns.output, kPixels));
    const size_t span = (chunk - 1) * job.columns.stride + reach;

    uint16_t offsets[kMaxDepthwiseSteps];
    size_t steps = 0;
    for (size_t plane = 0; plane < job.planes; ++plane) {
      for (size_t group = 0; group < job.groups; ++group) {
        for (size_t tap = 0; tap < job.columns.taps; ++tap) {
          offsets[steps++] = (group * span + tap * job.columns.dilation) * sizeof(Column);
        }
      }
    }

    for (size_t block = blocks.begin; block < blocks.end; ++block) {
      for (size_t y = rows.begin; y < rows.end; y += OutputRows) {
        const size_t output_rows = lesser(rows.end - y, OutputRows);
        for (size_t x = 0; x < job.columns.output; x += chunk) {
          const Range outputs{x, lesser(x + chunk, job.columns.output)};
          const size_t needed = (round_up(outputs.size(), kPixels) - 1) * job.columns.stride + reach;
          for (size_t group = 0; group < job.groups; ++group) {
            stage(job, block, y, output_rows, group, x * job.columns.stride, needed, staged + group * span);
          }
          multiply(job, block, y, output_rows, outputs, staged, offsets, steps);
        }
      }
    }
  }

 private:
  using Simd = typename Dot::Simd;
  using Bytes = typename Dot::Bytes;
  using Sum = typename Dot::Sum;
  using Operand = typename Dot::Operand;
  using Column = Interleaved<Dot>;
  static constexpr size_t kChannels = sizeof(Bytes);
  static constexpr size_t kPixels = Simd::kRegisters / 8 / OutputRows;
  static_assert(kPixels <= kMaxDepthwisePixels);

  /// Interleaves `count` columns, from `first` in the padded image, of one group of the rows under output row y.
  static WEEBILL_INLINE void stage(const DepthwiseJob& job, size_t block, size_t y, size_t output_rows, size_t group,
                                   size_t first, size_t count, Column* staged) {
    const size_t left = lesser(subtract_or_zero(job.columns.pad_before, first), count);
    const size_t right = lesser(subtract_or_zero(job.columns.pad_before + job.columns.input, first), count);
    const size_t channels = lesser(job.channels - block * kChannels, kChannels);
    const Bytes flip = job.input_flip + Bytes{};
    const Bytes padding = job.input_zero_point + Bytes{};
    const size_t taps = job.rows.taps + (output_rows - 1) * job.rows.stride;

    const std::byte* sources[Dot::kGroup];
    size_t strides[Dot::kGroup];
    Bytes rows[Dot::kGroup];
    WEEBILL_UNROLL
    for (size_t i = 0; i < Dot::kGroup; ++i) {
      const size_t tap = group * Dot::kGroup + i;
      const size_t row = job.rows.input_index(y, tap);
      const bool inside = tap < taps && row < job.rows.input && left < right;
      const size_t pixel = row * job.columns.input + first + left - job.columns.pad_before;
      sources[i] = inside ? job.input + pixel * job.input_stride + block * kChannels : at(&padding);
      strides[i] = inside ? job.input_stride : 0;
      rows[i] = padding ^ flip;
    }
    for (size_t column = 0; column < left; ++column) staged[column].set(rows);
    for (size_t column = right; column < count; ++column) staged[column].set(rows);

    const auto stage_inside = [&](auto load) WEEBILL_INLINE_LAMBDA {
      for (size_t column = left; column < right; ++column) {
        WEEBILL_UNROLL
        for (size_t i = 0; i < Dot::kGroup; ++i) {
          rows[i] = load(sources[i]) ^ flip;
          sources[i] += strides[i];
        }
        staged[column].set(rows);
      }
    };
    if (channels == kChannels) {
      stage_inside([](const void* source) WEEBILL_INLINE_LAMBDA { return load_unaligned<Bytes>(source); });
    } else {
      stage_inside([&](const void* source)
                       WEEBILL_INLINE_LAMBDA { return Dot::template load_first<Bytes>(source, channels); });
    }
  }

  static WEEBILL_INLINE void multiply(const DepthwiseJob& job, size_t block, size_t y, size_t output_rows,
                                      Range outputs, const Column* staged, const uint16_t* offsets, size_t steps) {
    const auto* initial = at<uint32_t>(job.weights, block * job.block_bytes);
    const auto* scales = at<float>(initial + kChannels);
    const size_t channels = lesser(job.channels - block * kChannels, kChannels);
    const size_t stride = job.columns.stride;
    const size_t output_stride = job.output_stride;
    const size_t line_stride = job.columns.output * output_stride;
    const OutputStage output_stage = job.stage;
    std::byte* output = job.output + y * line_stride + outputs.begin * output_stride + block * kChannels;

    for (size_t x = outputs.begin; x < outputs.end; x += kPixels, staged += kPixels * stride) {
      Sum sums[kPixels][OutputRows][4];
      WEEBILL_UNROLL
      for (size_t i = 0; i < kPixels * OutputRows * 4; ++i) {
        sums[i / 4 / OutputRows][i / 4 % OutputRows][i % 4] = Simd::load(initial + i % 4 * Simd::kLanes);
      }
      const std::byte* weights = at(scales + kChannels);
      size_t step = 0;
      do {
        const auto* inputs = at<Column>(staged, offsets[step]);
        WEEBILL_UNROLL
        for (size_t i = 0; i < 4 * kPixels * OutputRows; ++i) {
          const size_t v = i / (kPixels * OutputRows);
          const size_t p = i / OutputRows % kPixels;
          const size_t r = i % OutputRows;
          const auto weight = load_unaligned<Operand>(weights + (r * 4 + v) * sizeof(Operand));
          sums[p][r][v] = Dot::multiply_add(sums[p][r][v], inputs[p * stride].quarters[v], weight);
        }
        weights += OutputRows * sizeof(Column);
      } while (++step < steps);
      pin_all(sums);

      WEEBILL_UNROLL
      for (size_t p = 0; p < kPixels; ++p, output += output_stride) {
        WEEBILL_UNROLL
        for (size_t r = 0; r < OutputRows; ++r) {
          if (x + p >= outputs.end || r >= output_rows) continue;
          const auto scaled = [&](size_t v) WEEBILL_INLINE_LAMBDA {
            return Simd::to_float(bits_as<typename Dot::Int>(sums[p][r][v])) * Simd::load(scales + v * Simd::kLanes);
          };
          const Bytes bytes = to_output_bytes<Dot>({scaled(0), scaled(1), scaled(2), scaled(3)}, output_stage);
          Dot::template store_first<kChannels>(output + r * line_stride, bytes, channels);
        }
      }
    }
  }
};

template <class Dot>
consteval DepthwiseKernels integer_depthwise() {
  DepthwiseKernels kernels{};
  kernels.block_channels = sizeof(typename Dot::Bytes);
  kernels.any_window = IntegerDepthwise<Dot, 1>::run;
  if constexpr (Dot::kGroup > 1) kernels.two_rows = IntegerDepthwise<Dot, 2>::run;
  kernels.group = Dot::kGroup;
  kernels.weight_bytes = sizeof(typename Dot::Element);
  kernels.input_is_unsigned = !std::is_same_v<typename Dot::Element, int8_t>;
  return kernels;
}

}  // namespace
}  // namespace weebill
