#pragma once

#include <cstddef>

#include "operators/operator.h"

namespace weebill {

/// The base of operators that map each row of a matrix to a row of the same length. The rows may have gaps between
/// them, which are left alone.
class RowOperator : public Operator {
 public:
  Status reshape(size_t rows, size_t channels, size_t input_stride, size_t output_stride);
  Status setup(const void* input, void* output);

  bool is_empty() const override { return rows_ == 0 || channels_ == 0; }

 protected:
  void set_element_bytes(size_t input_bytes, size_t output_bytes) {
    input_bytes_ = input_bytes;
    output_bytes_ = output_bytes;
  }

  size_t rows() const { return rows_; }
  size_t channels() const { return channels_; }
  bool is_dense() const { return input_stride_ == channels_ && output_stride_ == channels_; }

  const void* input_at(size_t row, size_t column = 0) const {
    return at(input_, (row * input_stride_ + column) * input_bytes_);
  }
  void* output_at(size_t row, size_t column = 0) const {
    return at(output_, (row * output_stride_ + column) * output_bytes_);
  }

 private:
  size_t input_bytes_ = 0;
  size_t output_bytes_ = 0;
  size_t rows_ = 0;
  size_t channels_ = 0;
  size_t input_stride_ = 0;
  size_t output_stride_ = 0;
  const void* input_ = nullptr;
  void* output_ = nullptr;
};

}  // namespace weebill
