#pragma once

#include "microkernels/dot/defaults.h"
#include "microkernels/simd/scalar.h"

namespace weebill {
namespace {

struct ScalarDot : DotDefaults<Scalar> {
  using Element = int16_t;
  using Operand = int16_t;
  static constexpr size_t kGroup = 1;

  static WEEBILL_INLINE Operand widen_weights(const std::byte* weights) { return *at<int8_t>(weights); }
  static WEEBILL_INLINE Operand broadcast(const Element* input) { return *input; }
  static WEEBILL_INLINE Sum multiply_add(Sum sum, Operand input, Operand weight) { return sum + input * weight; }

  static WEEBILL_INLINE Bytes narrow(const Int (&values)[4], uint32_t zero_point) {
    const auto offset = static_cast<uint8_t>(zero_point);
    uint8_t bytes[4];
    for (size_t v = 0; v < 4; ++v) Scalar::store(bytes + v, lesser(values[v], Int{UINT8_MAX}) + offset);
    return load_unaligned<Bytes>(bytes);
  }
};

}  // namespace
}  // namespace weebill
