#pragma once

#include <xnnpack.h>

#include "microkernels/reduction/reduce.h"
#include "operators/elementwise/tensor_type.h"
#include "operators/operator.h"
#include "operators/strided_axes.h"

namespace weebill {

/// The sum or the mean over any axes. Over no elements, the sum is 0 and the mean is NaN.
class Reduce final : public Operator {
 public:
  Status create(xnn_reduce_operator operation, xnn_datatype datatype, const xnn_quantization_params* input_quantization,
                const xnn_quantization_params* output_quantization);
  Status reshape(size_t axis_count, const int64_t* axes, size_t rank, const size_t* shape);
  Status setup(const void* input, void* output);

  bool is_empty() const override { return kept_.positions() == 0; }
  void run(const Threads& threads) const override;

 private:
  bool sums_rows() const { return reduced_[0].strides[0] == 1; }
  /// Outputs that are neighbours on the innermost kept axis.
  void compute(size_t first_output, size_t count) const;

  bool is_mean_ = false;
  TensorType input_type_;
  TensorType output_type_;
  Sums sums_ = {};
  decltype(ReduceKernels::finalize) finalize_ = nullptr;

  /// Both have the input's strides.
  StridedAxes<1> kept_;
  StridedAxes<1> reduced_;

  const void* input_ = nullptr;
  void* output_ = nullptr;
};

}  // namespace weebill
