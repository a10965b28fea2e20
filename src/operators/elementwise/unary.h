#pragma once

#include <xnnpack.h>

#include "microkernels/elementwise/lookup.h"
#include "microkernels/elementwise/unary.h"
#include "operators/elementwise/tensor_type.h"
#include "operators/row_operator.h"

namespace weebill {

/// output = f(input), or a conversion between any two types. Where the types are of one size, it may run in place.
class Unary final : public RowOperator {
 public:
  Status create(xnn_unary_operator operation, xnn_datatype input_datatype, xnn_datatype output_datatype,
                const xnn_unary_params* params, const xnn_quantization_params* input_quantization,
                const xnn_quantization_params* output_quantization);

  void run(const Threads& threads) const override;

  /// On the calling thread. It needs only create().
  void compute(size_t count, const void* input, void* output) const;

 private:
  enum class Route : uint8_t { kKernel, kWiden, kNarrow, kThroughFloat, kTable };

  Status take_params(xnn_unary_operator operation, const xnn_unary_params* params);
  void build_table(xnn_unary_operator operation);
  void compute_through_float(size_t count, const void* input, void* output) const;

  TensorType input_type_;
  TensorType output_type_;
  xnn_unary_params params_ = {};
  Route route_ = Route::kKernel;
  /// For kKernel, and in FP32 for kThroughFloat, where a conversion has none.
  UnaryKernel kernel_ = nullptr;
  LookupKernel lookup_ = nullptr;
  size_t cycles_per_group_ = 0;
  alignas(kCacheLineBytes) uint8_t table_[kByteValues] = {};
};

}  // namespace weebill
