#pragma once

#include <cstddef>

#include "operators/gemm/fully_connected.h"
#include "operators/gemm/packed_matrices.h"
#include "operators/operator.h"
#include "operators/strided_axes.h"

namespace weebill {

/// A batch of GEMMs A × B. Dynamic fully connected is one such GEMM, with strides, a bias and a clamp.
class MatrixMultiply final : public Operator {
 public:
  using Order = PackedMatrices::Order;

  /// For a B that setup is given. It may be called again with other zero points, before another reshape.
  Status create(const GemmArguments& arguments, Order order);
  /// For `count` constant matrices B.
  Status create(const GemmArguments& arguments, Order order, size_t count, size_t k, size_t n);

  Status reshape(size_t num_batch_dims, const size_t* batch_dims_a, const size_t* batch_dims_b, size_t m, size_t k,
                 size_t n);
  Status reshape(size_t batch_size, const FullyConnectedShape& shape);

  /// A constant B leaves `b` and `bias` unread. `quantization` has an entry for each row of each A.
  Status setup(const void* a, const void* b, const void* bias, void* output,
               const xnn_quantization_params* quantization = nullptr);

  bool is_empty() const override { return batch_.positions() == 0 || operands_.input.images == 0; }
  void run(const Threads& threads) const override;

 private:
  static constexpr size_t kA = 0;
  static constexpr size_t kB = 1;

  Status plan_b(size_t count, size_t k, size_t n);
  GemmOperands operands_of(size_t position, size_t slot) const;

  GemmArguments arguments_{};
  Order order_ = Order::kDepthThenColumns;
  bool is_constant_ = false;
  PackedMatrices b_;
  /// Its strides count matrices.
  StridedAxes<2> batch_;
  /// Of the first GEMM.
  GemmOperands operands_{};
};

}  // namespace weebill
