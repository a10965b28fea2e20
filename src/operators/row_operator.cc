#include "operators/row_operator.h"

#include "operators/validation.h"

namespace weebill {

Status RowOperator::reshape(size_t rows, size_t channels, size_t input_stride, size_t output_stride) {
  if (rows != 0) {
    WEEBILL_TRY(require_stride("input_stride", input_stride, channels));
    WEEBILL_TRY(require_stride("output_stride", output_stride, channels));
    WEEBILL_TRY(require_addressable("the input", {rows, input_stride, input_bytes_}));
    WEEBILL_TRY(require_addressable("the output", {rows, output_stride, output_bytes_}));
  }
  rows_ = rows;
  channels_ = channels;
  input_stride_ = input_stride;
  output_stride_ = output_stride;
  return kSuccess;
}

Status RowOperator::setup(const void* input, void* output) {
  WEEBILL_TRY(require_pointer("input", input));
  WEEBILL_TRY(require_pointer("output", output));
  input_ = input;
  output_ = output;
  return kSuccess;
}

}  // namespace weebill
