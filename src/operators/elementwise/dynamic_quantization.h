#pragma once

#include <xnnpack.h>

#include "microkernels/reduction/extremes.h"
#include "operators/elementwise/tensor_type.h"
#include "operators/row_operator.h"

namespace weebill {

/// Quantizes each row of FP32 or FP16 to signed bytes, over the row's own range and 0. A row that holds a NaN or an
/// infinity gets a scale of NaN, which carries on into whatever is computed from it.
class DynamicQuantization final : public RowOperator {
 public:
  Status create(xnn_datatype input_datatype);
  /// As ONNX's DynamicQuantizeLinear: dense FP32 rows all get the range of the whole, and are divided by its scale.
  void share_range() { shares_range_ = true; }
  /// `quantizations` receives one entry per row.
  Status setup(const void* input, int8_t* output, xnn_quantization_params* quantizations);

  void run(const Threads& threads) const override;

 private:
  void quantize_row(size_t row) const;
  void quantize_together(const Threads& threads) const;

  bool shares_range_ = false;
  TensorType input_type_;
  ExtremesKernel find_extremes_ = nullptr;
  ConvertKernel quantize_ = nullptr;
  xnn_quantization_params* quantizations_ = nullptr;
};

}  // namespace weebill
