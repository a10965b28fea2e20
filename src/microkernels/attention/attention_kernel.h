#pragma once

#include "microkernels/attention/attention.h"
#include "microkernels/elementwise/vector_math.h"
#include "microkernels/simd/lanes.h"
#include "microkernels/simd/scalar.h"

namespace weebill {
namespace {

template <class Simd, class T>
void load_attention_row(size_t count, const void* source, const void* scales, float factor, float* target) {
  for_each_vector_unrolled<Simd, 1>(count, [&](size_t i, auto lanes) WEEBILL_INLINE_LAMBDA {
    const auto value = lanes.load(at<T>(source) + i) * factor;
    lanes.store(target + i, scales == nullptr ? value : value * lanes.load(at<T>(scales) + i));
  });
}

template <class Simd, class T>
void store_attention_row(size_t count, const float* source, float factor, void* target) {
  map_vectors<Simd, float, T>(count, source, target,
                              [=](typename Simd::Float x) WEEBILL_INLINE_LAMBDA { return x * factor; });
}

template <class Simd>
void weigh_logits(const LogitBlock& shared) {
  using Float = typename Simd::Float;
  using Math = VectorMath<Simd>;
  const LogitBlock b = shared;
  for (size_t column = 0; column < b.columns; column += Simd::kLanes) {
    const auto update = [&](auto change) WEEBILL_INLINE_LAMBDA {
      for (size_t key = 0, place = column; key < b.keys; ++key, place += b.columns)
        Simd::store(b.logits + place, change(Simd::load(b.logits + place), key, place));
    };
    if (b.cap != 0)
      update([&](Float x, size_t, size_t) WEEBILL_INLINE_LAMBDA { return Math::tanh(x / b.cap) * b.cap; });
    if (b.mask != nullptr) {
      update([&](Float x, size_t key, size_t place) WEEBILL_INLINE_LAMBDA {
        return x + (b.mask_has_columns ? Simd::load(b.mask + place) : Simd::broadcast(b.mask[key]));
      });
    }
    const Float nothing = Simd::broadcast(-__builtin_inff());
    if (b.begins != nullptr) {
      const auto begins = Simd::load(b.begins + column);
      const auto ends = Simd::load(b.ends + column);
      update([&](Float x, size_t key, size_t) WEEBILL_INLINE_LAMBDA {
        const auto index = Simd::broadcast(static_cast<int32_t>(key));
        return index < begins ? nothing : index < ends ? x : nothing;
      });
    }
    // This may miss a NaN, which reaches the total all the same.
    const Float old_top = Simd::load(b.tops + column);
    Float top = old_top;
    Float other_top = old_top;
    for (size_t place = column; place < b.keys * b.columns; place += b.columns) {
      const Float higher = Simd::max(Simd::load(b.logits + place), other_top);
      other_top = top;
      top = higher;
    }
    const Float greatest = Simd::broadcast(__FLT_MAX__);
    top = Simd::min(greatest, Simd::max(top, other_top));
    Float total{};
    update([&](Float x, size_t, size_t) WEEBILL_INLINE_LAMBDA {
      const Float weight = Math::exp_nonpositive(Simd::min(greatest, x) - top);
      total += weight;
      return weight;
    });
    const Float factor = Math::exp_nonpositive(old_top - top);
    Simd::store(b.tops + column, top);
    Simd::store(b.totals + column, Simd::fma(Simd::load(b.totals + column), factor, total));
    Simd::store(b.factors + column, factor);
  }
}

template <class Simd>
constexpr AttentionKernels attention_kernels() {
  return {{load_attention_row<Simd, float>, store_attention_row<Simd, float>},
          {load_attention_row<HalfSimd<Simd>, Half>, store_attention_row<HalfSimd<Simd>, Half>},
          weigh_logits<Simd>,
          Simd::kLanes};
}

}  // namespace
}  // namespace weebill
