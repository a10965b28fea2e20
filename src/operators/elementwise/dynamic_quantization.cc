#include "operators/elementwise/dynamic_quantization.h"

#include <cfloat>
#include <cmath>

#include "dispatch/families.h"
#include "microkernels/elementwise/convert.h"
#include "operators/validation.h"

namespace weebill {
namespace {

xnn_quantization_params covering(Extremes range) {
  const double width = double{range.high} - range.low;
  if (width == 0) return {INT8_MAX, 1};
  if (!std::isfinite(width)) return {0, NAN};
  // A denormal scale would be flushed to 0.
  const float scale = greater(static_cast<float>(width * (1.0 / UINT8_MAX)), FLT_MIN);
  return {static_cast<int32_t>(std::lrintf(INT8_MAX - range.high / scale)), scale};
}

}  // namespace

Status DynamicQuantization::create(xnn_datatype input_datatype) {
  WEEBILL_TRY(input_type_.describe("input", input_datatype, nullptr));
  set_element_bytes(input_type_.bytes(), 1);
  find_extremes_ =
      input_datatype == xnn_datatype_fp16 ? families::kExtremes.best().f16 : families::kExtremes.best().f32;
  quantize_ = families::kConvert.best().qs8.narrow;
  return kSuccess;
}

Status DynamicQuantization::setup(const void* input, int8_t* output, xnn_quantization_params* quantizations) {
  WEEBILL_TRY(require_pointer("quantization_params", quantizations));
  quantizations_ = quantizations;
  return RowOperator::setup(input, output);
}

void DynamicQuantization::run(const Threads& threads) const {
  constexpr size_t kCyclesPerRow = 60;
  threads.for_ranges(rows(), kCyclesPerRow + channels() / 4, [this](Range range) {
    // Finding the next row's range hides the wait for this one's scale.
    for (size_t row = range.begin; row <= range.end; ++row) {
      if (row < range.end) quantizations_[row] = covering(find_extremes_(channels(), input_at(row)));
      if (row > range.begin) quantize_row(row - 1);
    }
  });
}

void DynamicQuantization::quantize_row(size_t row) const {
  if (input_type_.datatype() == xnn_datatype_fp32) {
    quantize_(channels(), input_at(row), output_at(row), quantizations_[row]);
    return;
  }
  alignas(kCacheLineBytes) float values[kStagedElements];
  for (size_t begin = 0; begin < channels(); begin += kStagedElements) {
    const size_t part = lesser(channels() - begin, kStagedElements);
    input_type_.widen(part, input_at(row, begin), values);
    quantize_(part, values, output_at(row, begin), quantizations_[row]);
  }
}

}  // namespace weebill
