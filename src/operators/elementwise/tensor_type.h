// The type of a tensor, for operators that take it as an argument.
#pragma once

#include <xnnpack.h>

#include <cstddef>

#include "base/status.h"
#include "microkernels/elementwise/convert.h"

namespace weebill {

/// How many elements an operator converts to FP32 at a time, on its stack.
inline constexpr size_t kStagedElements = 1024;

class TensorType {
 public:
  /// Accepts FP32, FP16, BF16, INT32, and QS8 and QU8 with their `quantization`. `name` is the tensor's, as in "input".
  [[nodiscard]] Status describe(const char* name, xnn_datatype datatype, const xnn_quantization_params* quantization);

  xnn_datatype datatype() const { return datatype_; }
  size_t bytes() const { return bytes_; }
  bool is_quantized() const { return bytes_ == 1; }
  /// Zero point 0 and scale 1 for a type that is not quantized.
  const xnn_quantization_params& quantization() const { return quantization_; }

  /// The same type with a scale of 1, for values that are already counted in steps.
  TensorType in_steps() const {
    TensorType type = *this;
    type.quantization_.scale = 1;
    return type;
  }

  /// From now on, narrow() divides by the scale, where there is one.
  void narrow_by_division() {
    if (is_quantized()) conversion_.narrow = conversion_.narrow_by_division;
  }

  void widen(size_t count, const void* input, float* output) const {
    conversion_.widen(count, input, output, quantization_);
  }
  void narrow(size_t count, const float* input, void* output) const {
    conversion_.narrow(count, input, output, quantization_);
  }

 private:
  xnn_datatype datatype_ = xnn_datatype_invalid;
  size_t bytes_ = 0;
  xnn_quantization_params quantization_ = {0, 1};
  Conversion conversion_ = {};
};

}  // namespace weebill
