// The 16-bit floating-point storage types. Arithmetic on them happens in FP32.
#pragma once

#include <fp16.h>

#include <cstdint>

namespace weebill {

/// IEEE 754 binary16.
enum class Half : uint16_t {};

/// The upper half of an FP32.
enum class BFloat16 : uint16_t {};

static inline float to_float(float value) { return value; }
static inline float to_float(Half value) { return fp16_ieee_to_fp32_value(static_cast<uint16_t>(value)); }
static inline float to_float(BFloat16 value) { return __builtin_bit_cast(float, static_cast<uint32_t>(value) << 16); }

/// Rounds to nearest even.
static inline Half to_half(float value) { return static_cast<Half>(fp16_ieee_from_fp32_value(value)); }

/// Rounds the bits of FP32 numbers to nearest even, and leaves each result in the low half. A NaN stays one.
template <class Bits>
static inline Bits round_to_bfloat16(Bits bits) {
  return ((bits & 0x7FFFFFFF) > 0x7F800000 ? bits | 0x400000 : bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}
static inline BFloat16 to_bfloat16(float value) {
  return static_cast<BFloat16>(round_to_bfloat16(__builtin_bit_cast(uint32_t, value)));
}

/// `value` as it is stored in a tensor of T, which is float or Half.
template <class T>
static inline T from_float(float value) {
  if constexpr (sizeof(T) == sizeof(Half)) {
    return to_half(value);
  } else {
    return value;
  }
}

}  // namespace weebill
