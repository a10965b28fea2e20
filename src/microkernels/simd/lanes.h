// Small additions to the traits that the elementwise kernels share.
#pragma once

#include "microkernels/simd/defaults.h"

namespace weebill {
namespace {

template <class Simd>
constexpr bool kHasMasks = requires { requires Simd::kPartialIsFree; };

/// One element in every lane, widened as load() widens it.
template <class Simd, class T>
WEEBILL_INLINE auto load_broadcast(const T* source) {
  if constexpr (std::is_same_v<T, Half>) {
    const auto first = Simd::load_partial(source, 1);
    return Simd::broadcast(load_unaligned<float>(&first));
  } else {
    return Simd::broadcast(+*source);
  }
}

/// Whether each of the first `count` lanes is in use, as a condition for `?:`.
template <class Simd>
WEEBILL_INLINE auto is_lane_below(size_t count) {
  static constexpr int32_t kIndices[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return Simd::load(kIndices) < static_cast<int32_t>(count);
}

/// FirstLanes whose loads and stores are calls. Without masks they are longer than the rest of an elementwise kernel,
/// so the kernels of a unit share one copy.
template <class Simd>
struct SharedFirstLanes {
  size_t count;

  template <class T>
  WEEBILL_INLINE auto load(const T* source) const {
    return load_first(source, count);
  }
  template <class T, class V>
  WEEBILL_INLINE void store(T* target, V value) const {
    store_first(target, value, count);
  }

 private:
  template <class T>
  [[gnu::noinline]] static auto load_first(const T* source, size_t first) {
    return Simd::load_partial(source, first);
  }
  template <class T, class V>
  [[gnu::noinline]] static void store_first(T* target, V value, size_t first) {
    Simd::store_partial(target, value, first);
  }
};

/// Calls step(index, lanes) for each vector from `begin` to `end`, in as little code as will do for a short remainder.
template <class Simd, class Step>
WEEBILL_INLINE void for_each_remaining_vector(size_t begin, size_t end, Step step) {
  if constexpr (kHasMasks<Simd>) {
    for (; begin < end; begin += Simd::kLanes) step(begin, FirstLanes<Simd>{lesser(end - begin, Simd::kLanes)});
  } else {
    for (; begin + Simd::kLanes <= end; begin += Simd::kLanes) step(begin, AllLanes<Simd>{});
    if constexpr (Simd::kLanes > 1) {
      if (begin < end) step(begin, SharedFirstLanes<Simd>{end - begin});
    }
  }
}

/// Calls step(index, lanes) for each vector of `count` elements. The main loop takes Unroll vectors at a time.
template <class Simd, size_t Unroll, class Step>
WEEBILL_INLINE void for_each_vector_unrolled(size_t count, Step step) {
  size_t index = 0;
  if constexpr ((Unroll > 1 && Simd::kLanes > 1) || kHasMasks<Simd>) {
    for (; index + Unroll * Simd::kLanes <= count; index += Unroll * Simd::kLanes) {
      WEEBILL_UNROLL
      for (size_t v = 0; v < Unroll; ++v) step(index + v * Simd::kLanes, AllLanes<Simd>{});
    }
  }
  for_each_remaining_vector<Simd>(index, count, step);
}

/// output[i] = function(input[i]), a vector at a time.
template <class Simd, class In, class Out, size_t Unroll = 1, class Function>
WEEBILL_INLINE void map_vectors(size_t count, const void* input, void* output, Function function) {
  for_each_vector_unrolled<Simd, Unroll>(count, [&](size_t index, auto lanes) WEEBILL_INLINE_LAMBDA {
    lanes.store(at<Out>(output) + index, function(lanes.load(at<In>(input) + index)));
  });
}

}  // namespace
}  // namespace weebill
