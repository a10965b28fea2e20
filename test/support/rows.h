// Matrices with gaps between their rows, and calls of the operators that take them, on either library.
#pragma once

#include <xnnpack.h>

#include <functional>
#include <vector>

#include "bench/support/library.h"
#include "test/support/any_tensor.h"

namespace weebill::test {

struct Rows {
  size_t count;
  size_t channels;
  size_t input_stride = channels;
  size_t output_stride = channels;

  /// Sometimes with gaps, and now and then large enough to be cut into tasks and stages.
  static Rows random(Random& random);

  size_t input_size() const { return (count - 1) * input_stride + channels; }
  size_t output_size() const { return (count - 1) * output_stride + channels; }
  std::vector<double> input_row(const AnyTensor& input, size_t row) const;

  /// Whether each row of `output` holds exact(its index), by Encoding::holds(), and no gap was written.
  testing::AssertionResult hold(const AnyTensor& output, const std::function<std::vector<double>(size_t)>& exact,
                                double ulps, double slack = 0) const;
};

/// Each creates, reshapes and sets up `*op` for the tensors' types, and gives the first status that is not success.
xnn_status prepare_unary(Library library, xnn_unary_operator operation, const xnn_unary_params* params,
                         const Rows& rows, const AnyTensor& input, const AnyTensor& output, xnn_operator_t* op);
xnn_status prepare_softmax(Library library, const Rows& rows, const AnyTensor& input, const AnyTensor& output,
                           xnn_operator_t* op);
xnn_status prepare_dynamic_quantization(Library library, const Rows& rows, const AnyTensor& input,
                                        const AnyTensor& output, xnn_quantization_params* quantizations,
                                        xnn_operator_t* op);

}  // namespace weebill::test
