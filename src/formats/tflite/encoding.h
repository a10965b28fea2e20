// How a tensor's stored numbers stand for real ones.
#pragma once

#include <span>

#include "builder/expressions.h"
#include "formats/tflite/vectors.h"

namespace weebill::formats::tflite {

Element element_of(schema::TensorType type);
/// Of the types that have several elements in a byte, and otherwise 0.
inline int packed_bits(schema::TensorType type) {
  using enum schema::TensorType;
  return type == INT2 ? 2 : type == INT4 || type == UINT4 ? 4 : 0;
}

/// A file can say more than a Type: any tensor may have a scale and a zero point for each channel.
struct Encoding {
  Element element = Element::kNone;
  /// None, one, or one for each channel. They outlive the graph.
  std::span<const float> scales = {};
  /// One, unless the channels' differ.
  Integers zero_points = {0};
  int32_t axis = 0;
  /// The stored numbers that a packed type has room for.
  Clamp range = {};

  /// Packed integers count as bytes, a tensor with blocks as FP32, and the handle of a variable as INT32.
  static Encoding of(const schema::Tensor& tensor);

  bool has_channels() const { return scales.size() > 1; }
  /// The scale of such a tensor counts only in a bias and in QUANTIZE. Other operators take it as plain integers.
  bool is_wide() const { return facts(element).is_integer() && facts(element).bits >= 32; }

  /// What the caller is told of an input or an output.
  Type port_type() const;
  /// The type of its values in the graph. It is plain where only decode() and encode() apply the scales.
  Type type() const { return is_wide() ? Type{element} : port_type(); }
  /// Weights keep the scales of their channels in their type, for the integer kernels.
  Type constant_type(const Shape& shape) const;
};

/// Real numbers. Unless those of a constant are `wanted_now`, the passes may yet use the integers.
Tensor decode(Tensor stored, const Encoding& encoding, bool wanted_now = false);
/// Rounds real numbers. Integers of the encoding's element are stored numbers already.
Tensor encode(Tensor x, const Encoding& encoding);

/// Casts whole numbers to the nearest that an integer type of up to 32 bits has.
Tensor saturate(Tensor x, Element element);

}  // namespace weebill::formats::tflite
