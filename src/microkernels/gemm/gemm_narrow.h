// GEMMs of FP32 tensors that round their inputs and weights to 16 bits, to multiply faster.
#pragma once

#include "microkernels/gemm/gemm_float.h"

namespace weebill {
namespace {

/// As it stands, it widens each number again, and so shows what the rounding does on any CPU.
template <class Traits, class Narrow>
struct NarrowMac : FloatMac<Traits, float> {
  using FloatMac<Traits, float>::FloatMac;
  using Element = Narrow;
  using Remainder = void;
  static constexpr size_t kWeightBits = 16;
  static constexpr bool kTakesSegments = false;

  template <size_t Phase>
  static WEEBILL_INLINE float load_weights(const std::byte* weights) {
    return to_float(*at<Narrow>(weights));
  }
  static WEEBILL_INLINE float broadcast(const Narrow* input) { return to_float(*input); }
};

/// Each lane takes two BF16 products at once. A set adds multiply_add(), or its form by lane.
template <class Simd>
struct PairMac : NarrowMac<Simd, BFloat16> {
  using NarrowMac<Simd, BFloat16>::NarrowMac;
  using Pairs = typename Simd::Uint;
  static constexpr size_t kGroup = 2;

  template <size_t Phase>
  static WEEBILL_INLINE Pairs load_weights(const std::byte* weights) {
    return load_unaligned<Pairs>(weights);
  }
  static WEEBILL_INLINE Pairs broadcast(const BFloat16* input) { return load_unaligned<uint32_t>(input) + Pairs{}; }
};

template <class Simd, class Narrow>
void stage_narrowed(const StageJob& job) {
  for (size_t r = 0; r < job.rows; ++r) {
    const auto* source = at<float>(job.source, r * job.source_stride);
    auto* target = at<Narrow>(job.target, r * job.target_stride);
    for_each_vector<Simd>(job.count, [&](size_t k, auto lanes) WEEBILL_INLINE_LAMBDA {
      if constexpr (std::is_same_v<Narrow, Half>) {
        lanes.store(target + k, lanes.load(source + k));
      } else {
        const auto rounded = convert_lanes<uint16_t, Simd::kLanes>(
            round_to_bfloat16(bits_as<typename Simd::Uint>(lanes.load(source + k))));
        __builtin_memcpy(target + k, &rounded, lanes.count * sizeof(Narrow));
      }
    });
  }
}

template <class Mac, const auto& Tiles>
consteval GemmKernels narrow_gemm() {
  GemmKernels kernels = tiled_gemm<Mac, Tiles>();
  kernels.epilogue(Epilogue::kNative) = clamped_epilogue<typename Mac::Simd, float>;
  kernels.stage = stage_narrowed<typename Mac::Simd, typename Mac::Element>;
  return kernels;
}

}  // namespace
}  // namespace weebill
