// The ways in which x86 multiplies 8-bit integers, each written once for every register width.
#pragma once

#include "microkernels/dot/defaults.h"
#include "microkernels/simd/x86_intrinsics.h"

namespace weebill {
namespace {

template <size_t Bytes>
using IntrinsicVector = Vector<long long, Bytes / sizeof(long long)>;

/// Defines `name` as the intrinsic of its arguments' width.
#define WEEBILL_AT_ANY_WIDTH(name, intrinsic)                                        \
  template <class V, class... More>                                                  \
  WEEBILL_INLINE V name(V first, More... more) {                                     \
    using R = IntrinsicVector<sizeof(V)>;                                            \
    if constexpr (sizeof(V) == 16) {                                                 \
      return bits_as<V>(_mm_##intrinsic(bits_as<R>(first), bits_as<R>(more)...));    \
    } else if constexpr (sizeof(V) == 32) {                                          \
      return bits_as<V>(_mm256_##intrinsic(bits_as<R>(first), bits_as<R>(more)...)); \
    } else {                                                                         \
      return bits_as<V>(_mm512_##intrinsic(bits_as<R>(first), bits_as<R>(more)...)); \
    }                                                                                \
  }
WEEBILL_AT_ANY_WIDTH(pack_to_words, packs_epi32)
WEEBILL_AT_ANY_WIDTH(pack_to_bytes, packus_epi16)
WEEBILL_AT_ANY_WIDTH(add_words_saturating, adds_epi16)
WEEBILL_AT_ANY_WIDTH(multiply_word_pairs, madd_epi16)
WEEBILL_AT_ANY_WIDTH(multiply_byte_pairs, maddubs_epi16)
#undef WEEBILL_AT_ANY_WIDTH

template <class Simd, class Input>
struct X86Dot : DotDefaults<Simd> {
  using typename DotDefaults<Simd>::Bytes;
  using typename DotDefaults<Simd>::Int;
  using typename DotDefaults<Simd>::Sum;
  using Element = Input;
  using Operand = Sum;
  static constexpr size_t kGroup = sizeof(int32_t) / sizeof(Element);

  static WEEBILL_INLINE Operand broadcast(const Element* input) { return load_unaligned<uint32_t>(input) + Operand{}; }

  static WEEBILL_INLINE Operand widen_weights(const std::byte* weights) {
    if constexpr (kGroup == 4) {
      return load_unaligned<Operand>(weights);
    } else if constexpr (sizeof(Operand) == 64) {
      return bits_as<Operand>(_mm512_cvtepi8_epi16(load_unaligned<IntrinsicVector<sizeof(Operand) / 2>>(weights)));
    } else if constexpr (sizeof(Operand) == 32) {
      return bits_as<Operand>(_mm256_cvtepi8_epi16(load_unaligned<IntrinsicVector<sizeof(Operand) / 2>>(weights)));
    } else {
      const IntrinsicVector<sizeof(Operand)> bytes = {load_unaligned<long long>(weights), 0};
#if defined(__SSE4_1__)
      return bits_as<Operand>(_mm_cvtepi8_epi16(bytes));
#else
      return bits_as<Operand>(_mm_srai_epi16(_mm_unpacklo_epi8(bytes, bytes), 8));
#endif
    }
  }

  static WEEBILL_INLINE Bytes narrow(const Int (&values)[4], uint32_t zero_point) {
    const Sum offset = zero_point + Sum{};
    return bits_as<Bytes>(pack_to_bytes(add_words_saturating(pack_to_words(values[0], values[1]), offset),
                                        add_words_saturating(pack_to_words(values[2], values[3]), offset)));
  }

#if defined(__AVX512BW__)
  template <class V>
  static WEEBILL_INLINE V load_first(const void* source, size_t count) {
    if constexpr (sizeof(V) == 32) {
      return bits_as<V>(_mm256_maskz_loadu_epi8(first(count), source));
    } else {
      return bits_as<V>(_mm512_maskz_loadu_epi8(first(count), source));
    }
  }

  // The narrowest store that will do is the least likely to straddle two cache lines.
  template <size_t Max>
  static WEEBILL_INLINE void store_first(void* target, Bytes bytes, size_t count) {
    if constexpr (Max <= 16) {
      _mm_mask_storeu_epi8(target, first(count), _mm512_castsi512_si128(bits_as<__m512i>(bytes)));
    } else if constexpr (Max <= 32) {
      _mm256_mask_storeu_epi8(target, first(count), _mm512_castsi512_si256(bits_as<__m512i>(bytes)));
    } else {
      _mm512_mask_storeu_epi8(target, first(count), bits_as<__m512i>(bytes));
    }
  }

 private:
  static WEEBILL_INLINE uint64_t first(size_t count) { return ~uint64_t{0} >> (64 - count); }
#endif
};

/// pmaddwd. Both sides are widened to 16 bits, because pmaddubsw saturates on full bytes.
template <class Simd>
struct WordDot : X86Dot<Simd, int16_t> {
  using Sum = typename Simd::Uint;

  static WEEBILL_INLINE Sum multiply_add(Sum sum, Sum inputs, Sum weights) {
    return sum + multiply_word_pairs(inputs, weights);
  }
};

/// pmaddubsw, for unsigned weights of four bits. Their products are small enough to add up in 16 bits for a while.
template <class Simd>
struct SmallWeightDot : X86Dot<Simd, int8_t> {
  using Sum = typename Simd::Uint;
  using NarrowSum = Vector<uint16_t, 2 * Simd::kLanes>;
  /// 16 products of 15 × 128 fit a word, and each lane has two words.
  static constexpr size_t kMaxNarrowDepth = 32;

  static WEEBILL_INLINE NarrowSum multiply_add(NarrowSum words, Sum inputs, Sum weights) {
    return words + bits_as<NarrowSum>(multiply_byte_pairs(weights, inputs));
  }
  static WEEBILL_INLINE Sum widen_sums(NarrowSum words) {
    return multiply_word_pairs(bits_as<Sum>(words), 0x00010001U + Sum{});
  }
};

/// vpdpbusd, which takes one side unsigned: the inputs for 8-bit weights, and the weights if they have four bits.
template <class Simd, class Element>
struct VnniDot : X86Dot<Simd, Element> {
  using Sum = typename Simd::Uint;

  static WEEBILL_INLINE Sum multiply_add(Sum sum, Sum inputs, Sum weights) {
    using R = IntrinsicVector<sizeof(Sum)>;
    const auto unsigned_side = bits_as<R>(std::is_unsigned_v<Element> ? inputs : weights);
    const auto signed_side = bits_as<R>(std::is_unsigned_v<Element> ? weights : inputs);
    if constexpr (sizeof(Sum) == 64) {
      return bits_as<Sum>(_mm512_dpbusd_epi32(bits_as<R>(sum), unsigned_side, signed_side));
    } else {
      return bits_as<Sum>(_mm256_dpbusd_avx_epi32(bits_as<R>(sum), unsigned_side, signed_side));
    }
  }
};

}  // namespace
}  // namespace weebill
