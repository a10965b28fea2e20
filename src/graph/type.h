#pragma once

#include <xnnpack.h>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "common/element.h"

namespace weebill::graph {

/// Which elements share a scale.
enum class Scaling : uint8_t { kNone, kPerTensor, kPerChannel, kPerBlock, kDynamic };

/// The 16 numbers that blockwise nibbles may stand for, before their scale: bitsandbytes' NF4 and FP4.
enum class Codebook : uint8_t { kNone, kNormalFloat, kSmallFloat };
/// NULL for none.
const float* numbers_of(Codebook codebook);

/// A range of real numbers.
struct Clamp {
  float min = -INFINITY;
  float max = INFINITY;

  bool is_open() const { return min == -INFINITY && max == INFINITY; }
  /// The one clamp that does what this and then `next` do.
  Clamp then(Clamp next) const;
  bool operator==(const Clamp&) const = default;
};

/// A scaled INT4 element is a number from 0 to 15, less the zero point. But as in XNNPACK, a GEMM with a dynamically
/// quantized input reads those whose zero point is 0 as two's complement. A plain one always is.
struct Type {
  Element element = Element::kNone;
  Scaling scaling = Scaling::kNone;
  /// The axis of the channels. With kDynamic, how many of the innermost axes share a scale.
  uint8_t axis = 0;
  int32_t zero_point = 0;
  float scale = 1;
  uint32_t block_size = 0;
  /// A float for each channel, or a `block_scale_element` for each block, as [channel][block]. A channel's elements, in
  /// their order in memory, are cut into whole blocks. The scales outlive the graph.
  const void* scales = nullptr;
  /// BF16, FP16 or FP32.
  Element block_scale_element = Element::kBFloat16;
  Codebook codebook = Codebook::kNone;
  /// If not NULL, a byte for each of the `scales`, in place of `zero_point`. It is signed if the element is INT8.
  const void* zero_points = nullptr;

  bool operator==(const Type&) const = default;

  size_t bits() const { return facts(element).bits; }
  size_t bytes() const { return bits() / 8; }
  bool is_real() const { return facts(element).kind == NumberKind::kFloat; }
  bool is_complex() const { return facts(element).kind == NumberKind::kComplex; }
  /// FP32 or FP16, which have kernels.
  bool is_float() const { return element == Element::kFloat || element == Element::kHalf; }
  bool is_quantized_byte() const { return scaling == Scaling::kPerTensor && bits() == 8; }
  /// Whether an element means the same wherever it is moved to.
  bool is_movable() const { return bits() >= 8 && scaling <= Scaling::kPerTensor; }

  /// What the elementwise operators call it, or xnn_datatype_invalid.
  xnn_datatype datatype() const;
  xnn_quantization_params quantization() const { return {zero_point, scale}; }
  /// `clamp` in this type's own numbers.
  Clamp stored(Clamp clamp) const;

  /// For messages, as in "per-channel INT8".
  struct Text {
    char characters[40];
    const char* c_str() const { return characters; }
  };
  Text text() const;
};

}  // namespace weebill::graph
