#include "operators/elementwise/dynamic_quantization.h"

#include <algorithm>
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

/// ONNX's rule for unsigned bytes, moved to signed ones.
xnn_quantization_params covering_as_onnx(Extremes range) {
  const float scale = range.high == range.low ? 1 : greater((range.high - range.low) / UINT8_MAX, FLT_MIN);
  if (!std::isfinite(range.high - range.low)) return {0, NAN};
  return {static_cast<int32_t>(std::lrintf(lesser<float>(-range.low / scale, UINT8_MAX))) + INT8_MIN, scale};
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
  if (shares_range_) return quantize_together(threads);
  threads.for_ranges(rows(), kCyclesPerRow + channels() / 4, [this](Range range) {
    // Finding the next row's range hides the wait for this one's scale.
    for (size_t row = range.begin; row <= range.end; ++row) {
      if (row < range.end) quantizations_[row] = covering(find_extremes_(channels(), input_at(row)));
      if (row > range.begin) quantize_row(row - 1);
    }
  });
}

void DynamicQuantization::quantize_together(const Threads& threads) const {
  constexpr size_t kMostTasks = 16;
  const size_t count = rows() * channels();
  const size_t tasks = lesser(threads.tasks_for(count / 4), lesser(threads.count(), kMostTasks));
  Extremes parts[kMostTasks];
  threads.for_each(tasks, [&](size_t task) {
    const Range part = even_part(count, tasks, task);
    parts[task] = find_extremes_(part.size(), input_at(0, part.begin));
  });
  const Extremes range = find_extremes_(2 * tasks, parts);
  const xnn_quantization_params quantization = covering_as_onnx(range);
  std::fill_n(quantizations_, rows(), quantization);
  const ConvertKernel quantize = families::kConvert.best().qs8.narrow_by_division;
  threads.for_each(tasks, [&](size_t task) {
    const Range part = even_part(count, tasks, task);
    quantize(part.size(), input_at(0, part.begin), output_at(0, part.begin), quantization);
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
