#pragma once

#include "microkernels/reduction/normalize.h"
#include "microkernels/simd/lanes.h"

namespace weebill {
namespace {

/// The mean of term(x) over a row. Long rows are summed in runs, which keeps the rounding small.
template <class Simd, class Term>
WEEBILL_INLINE float mean_of(size_t count, const float* input, Term term) {
  using Float = typename Simd::Float;
  constexpr size_t kRun = 64 * Simd::kLanes;
  double total = 0;
  for (size_t begin = 0; begin < count; begin += kRun) {
    Float idle{};
    Float next{};
    for_each_vector<Simd>(lesser(count - begin, kRun), [&](size_t i, auto lanes) WEEBILL_INLINE_LAMBDA {
      Float value = term(lanes.load(input + begin + i));
      if constexpr (Simd::kLanes > 1) {
        if (lanes.count < Simd::kLanes) value = is_lane_below<Simd>(lanes.count) ? value : Float{};
      }
      const Float sum = next + value;
      next = idle;
      idle = sum;
    });
    total += Simd::sum_lanes(idle + next);
  }
  return static_cast<float>(total / static_cast<double>(count));
}

template <class Simd>
void normalize_row(size_t count, const float* input, float* output, const Normalization& normalization) {
  using Float = typename Simd::Float;
  const Normalization n = normalization;
  const float mean = n.centres ? mean_of<Simd>(count, input, [](Float x) WEEBILL_INLINE_LAMBDA { return x; }) : 0;
  const float variance =
      mean_of<Simd>(count, input, [=](Float x) WEEBILL_INLINE_LAMBDA { return (x - mean) * (x - mean); });
  const float factor = 1 / __builtin_sqrtf(variance + n.epsilon);
  for_each_vector<Simd>(count, [&](size_t i, auto lanes) WEEBILL_INLINE_LAMBDA {
    Float value = (lanes.load(input + i) - mean) * factor;
    if (n.scales != nullptr) value *= lanes.load(n.scales + i);
    if (n.shifts != nullptr) value += lanes.load(n.shifts + i);
    lanes.store(output + i, value);
  });
}

}  // namespace

}  // namespace weebill
