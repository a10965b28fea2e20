#pragma once

#include "microkernels/attention/attention.h"
#include "microkernels/reduction/softmax_kernel.h"

namespace weebill {
namespace {

template <class Simd, class T>
void scale_query(size_t count, const void* query, const void* scale, float* scaled) {
  for_each_remaining_vector<Simd>(0, count, [&](size_t i, auto lanes) WEEBILL_INLINE_LAMBDA {
    lanes.store(scaled + i, lanes.load(at<T>(query) + i) * lanes.load(at<T>(scale) + i));
  });
}

template <class Simd, class T>
void weigh_logits(size_t count, float* logits, const void* mask, float cap) {
  if (cap != 0) {
    map_vectors<Simd, float, float>(count, logits, logits, [cap](typename Simd::Float x) WEEBILL_INLINE_LAMBDA {
      return VectorMath<Simd>::tanh(x / cap) * cap;
    });
  }
  for_each_vector_unrolled<Simd, 2>(count, [&](size_t i, auto lanes) WEEBILL_INLINE_LAMBDA {
    lanes.store(logits + i, lanes.load(logits + i) + lanes.load(at<T>(mask) + i));
  });
  FloatSoftmax<Simd, float>::row(count, logits, logits);
}

template <class Simd>
constexpr AttentionKernels attention_kernels() {
  return {{scale_query<Simd, float>, weigh_logits<Simd, float>}, {scale_query<Simd, Half>, weigh_logits<Simd, Half>}};
}

}  // namespace
}  // namespace weebill
