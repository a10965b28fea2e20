// GEMMs that sum in FP32, of weights stored as FP32, FP16, BF16, 8 bits or 4 bits.
#pragma once

#include "common/half.h"
#include "microkernels/gemm/gemm_kernel.h"
#include "microkernels/prefetch.h"

namespace weebill {
namespace {

/// Two unsigned 4-bit weights.
enum class NibblePair : uint8_t {};
/// A signed weight that has a zero point.
enum class OffsetByte : int8_t {};

template <class Traits, class Weight, size_t Phases = 1>
struct FloatMac : MacDefaults {
  using Simd = Traits;
  using Element = float;
  using Sum = typename Simd::Float;
  using Remainder = FloatMac<Simd, Weight>;
  static constexpr size_t kGroup = 1;
  static constexpr size_t kPhases = Phases;
  static constexpr size_t kWeightBits = std::is_same_v<Weight, NibblePair> ? 4 : 8 * sizeof(Weight);
  static constexpr bool kHasEpilogue = std::is_same_v<Weight, float> || std::is_same_v<Weight, Half>;

  explicit WEEBILL_INLINE FloatMac(const GemmBlock& block) : zero_point_(block.weight_zero_point) {}

  template <size_t Phase>
  WEEBILL_INLINE Sum load_weights(const std::byte* weights) const {
    if constexpr (kWeightBits == 4) {
      const auto pairs = Simd::load(at<uint8_t>(weights));
      return Simd::to_float(Phase % 2 == 0 ? pairs & 15 : pairs >> 4) - zero_point_;
    } else if constexpr (std::is_same_v<Weight, OffsetByte>) {
      return Simd::to_float(Simd::load(at<int8_t>(weights))) - zero_point_;
    } else if constexpr (kWeightBits == 8) {
      return Simd::to_float(Simd::load(at<int8_t>(weights)));
    } else if constexpr (std::is_same_v<Weight, BFloat16>) {
      return Simd::load_bfloats(at<BFloat16>(weights));
    } else {
      return Simd::load(at<Weight>(weights));
    }
  }

  static WEEBILL_INLINE Sum broadcast(const float* input) { return Simd::broadcast(*input); }
  static WEEBILL_INLINE Sum multiply_add(Sum sum, Sum input, Sum weights) { return Simd::fma(input, weights, sum); }

  template <size_t Rows, size_t Vectors>
  static WEEBILL_INLINE void epilogue(const GemmBlock& block, const Sum (&sums)[Rows][Vectors], size_t row,
                                      size_t column, size_t columns) {
    const Sum low = Simd::broadcast(block.stage.min);
    const Sum high = Simd::broadcast(block.stage.max);
    const size_t stride = block.output_stride;
    Weight* output = at<Weight>(block.output, row * stride) + column;
    WEEBILL_UNROLL
    for (size_t r = 0; r < Rows; ++r, output = at<Weight>(output, stride)) {
      WEEBILL_UNROLL
      for (size_t v = 0; v < Vectors; ++v) {
        const size_t c = v * Simd::kLanes;
        // A store that misses the cache holds up the ones behind it, so the next tile's lines are fetched now.
        if (c * sizeof(Weight) % kCacheLineBytes == 0) prefetch_to_write(output + c, Rows * stride);
        if (Simd::kPartialIsFree && v + 1 == Vectors) {
          Simd::store_partial(output + c, Simd::clamp(sums[r][v], low, high), columns - c);
        } else {
          Simd::store(output + c, Simd::clamp(sums[r][v], low, high));
        }
      }
    }
  }

 private:
  float zero_point_;
};

/// For sets that can multiply by one lane of a register: a load brings a row's next kLanes inputs.
template <class Simd, class Weight>
struct FloatLaneMac : FloatMac<Simd, Weight, Simd::kLanes> {
  using FloatMac<Simd, Weight, Simd::kLanes>::FloatMac;
  using Sum = typename Simd::Float;
  static constexpr bool kByLane = true;

  static WEEBILL_INLINE Sum load_lanes(const float* input, const float* /*same_row*/) { return Simd::load(input); }

  template <size_t Phase>
  static WEEBILL_INLINE Sum multiply_add_lane(Sum sum, Sum inputs, Sum weights) {
    return Simd::template fma_lane<Phase>(weights, inputs, sum);
  }
};

template <class Simd, class Output>
void clamped_epilogue(const GemmBlock& block, const TileSums& tile) {
  const auto low = Simd::broadcast(block.stage.min);
  const auto high = Simd::broadcast(block.stage.max);
  for (size_t r = 0; r < tile.rows; ++r) {
    const float* sums = at<float>(tile.sums) + r * kMaxTileColumns;
    Output* output = at<Output>(block.output, (tile.row + r) * block.output_stride) + tile.column;
    for_each_vector<Simd>(tile.columns, [&](size_t c, auto lanes) WEEBILL_INLINE_LAMBDA {
      lanes.store(output + c, Simd::clamp(Simd::load(sums + c), low, high));
    });
  }
}

template <class Simd>
void stage_halves(const StageJob& job) {
  for (size_t r = 0; r < job.rows; ++r) {
    const Half* source = at<Half>(job.source, r * job.source_stride);
    auto* target = at<float>(job.target, r * job.target_stride);
    for_each_vector<Simd>(job.count, [&](size_t k, auto lanes)
                                         WEEBILL_INLINE_LAMBDA { lanes.store(target + k, lanes.load(source + k)); });
  }
}

template <class Simd, class Weight, const auto& Tiles>
consteval GemmKernels float_gemm() {
  using Unpacked = std::conditional_t<Simd::kMultipliesByLane, FloatLaneMac<Simd, Weight>, FloatMac<Simd, Weight>>;
  using Mac = std::conditional_t<std::is_same_v<Weight, NibblePair>, FloatMac<Simd, Weight, 2>, Unpacked>;
  GemmKernels kernels = tiled_gemm<Mac, Tiles>();
  if constexpr (Mac::kHasEpilogue) kernels.epilogue(Epilogue::kNative) = clamped_epilogue<Simd, Weight>;
  if constexpr (sizeof(Weight) < sizeof(float)) {
    kernels.epilogue(Epilogue::kScaledToFloat) = scaled_epilogue<Simd, float, float>;
  }
  if constexpr (std::is_same_v<Weight, Half>) kernels.stage = stage_halves<Simd>;
  return kernels;
}

}  // namespace
}  // namespace weebill
