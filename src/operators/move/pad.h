#pragma once

#include <xnnpack.h>

#include <cstddef>

#include "microkernels/move/move.h"
#include "operators/operator.h"

namespace weebill {

/// Surrounds a dense tensor with a constant, writing each output byte in one pass.
class ConstantPad final : public Operator {
 public:
  [[nodiscard]] Status create(size_t element_bytes, const void* padding_value);
  [[nodiscard]] Status reshape(size_t num_dims, const size_t* input_shape, const size_t* pre_padding,
                               const size_t* post_padding);
  [[nodiscard]] Status setup(const void* input, void* output);

  bool is_empty() const override { return rows_ == 0; }
  void run(const Threads& threads) const override;

 private:
  struct Axis {
    size_t before;
    size_t inside;
    size_t after;

    size_t length() const { return before + inside + after; }
  };

  void pad_rows(Range rows) const;

  const MoveKernels* kernels_ = nullptr;
  size_t element_bytes_ = 0;
  uint32_t fill_ = 0;

  /// Innermost first. The first is a row, in bytes, and there is at least one more.
  Axis axes_[kMaxRank + 1] = {};
  size_t rank_ = 0;
  size_t rows_ = 0;
  bool input_is_empty_ = false;

  const void* input_ = nullptr;
  void* output_ = nullptr;
};

}  // namespace weebill
