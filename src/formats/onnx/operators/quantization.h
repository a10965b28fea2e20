#pragma once

#include "formats/onnx/call.h"

namespace weebill::formats::onnx {

/// A tensor's scale and zero point, which may be missing.
struct Scales {
  Tensor scale;
  Tensor zero_point;
  int64_t axis = 1;
  int64_t block_size = 0;
  /// Whether `x` is a factor of a matrix product, or its result, and may have numbers for each matrix too.
  bool is_for_matrices = false;
};

/// To integers of up to 16 bits. Nibbles take a byte each.
Tensor quantize(Call& c, Tensor x, const Scales& scales, Element element);
/// To FP32. It takes nibbles too.
Tensor dequantize(Call& c, Tensor x, Scales scales);

}  // namespace weebill::formats::onnx
