// Constants that keep a file's integers, for the kernels that read them as they are.
#pragma once

#include "builder/expressions.h"

namespace weebill::builder {

/// A constant of 4-bit integers, the low half of each byte first. Only the functions here, and real(), take it.
Tensor nibbles(Tensor bytes, const Shape& shape, bool are_signed = false);
/// The type of a tensor, where the nibbles() that are not signed count as UINT4.
inline Element plain_element(Tensor x) {
  const bool is_unsigned =
      x.element() == Element::kInt4 && x.type().scaling != Scaling::kNone && x.type().zero_point == 0;
  return is_unsigned ? Element::kUint4 : x.element();
}
/// A new constant of `shape`, whose bytes are convert(each of a constant's bytes).
template <class Convert>
Tensor convert_bytes(Tensor bytes, const Shape& shape, Convert convert) {
  using Result = decltype(convert(uint8_t{}));
  const std::span source(at<uint8_t>(bytes.value().data), bytes.value().bytes().value());
  const Tensor converted = bytes.builder().derived({Element::kUint8}, shape);
  std::ranges::transform(source, at<Result>(converted.value().data), convert);
  return converted;
}
/// Nibbles as INT8 or UINT8. Any other tensor stays as it is.
Tensor whole_bytes(Tensor x);

// These two give none where an operand is no constant, or is of a form that the type can't describe.

/// Bytes or nibbles with a scale for each index along `axis`. The scale, which is positive, and the optional zero point
/// have one element or that many.
Tensor with_channel_scales(Tensor codes, Tensor scale, Tensor zero_point, int64_t axis);
/// A matrix of them that is cut into blocks along `axis`, of which the last may be short. The scales and the optional
/// zero points are matrices with an element for each block.
Tensor with_block_scales(Tensor codes, Tensor scales, Tensor zero_points, int64_t axis, int64_t block_size);

/// The constant that widen() or real() was given, if the passes may yet use it. Otherwise `x`.
inline Tensor as_stored(Tensor x) { return x && x.builder().integers_of(x) ? x.builder().integers_of(x) : x; }

}  // namespace weebill::builder
