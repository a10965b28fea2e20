#include "operators/elementwise/tensor_type.h"

#include <algorithm>
#include <cmath>

#include "dispatch/families.h"

namespace weebill {
namespace {

struct Storage {
  xnn_datatype datatype;
  uint32_t bytes;
  Conversion ConvertKernels::* conversion;
};

constexpr Storage kStorages[] = {
    {xnn_datatype_fp32, 4, &ConvertKernels::f32},   {xnn_datatype_fp16, 2, &ConvertKernels::f16},
    {xnn_datatype_bf16, 2, &ConvertKernels::bf16},  {xnn_datatype_qint8, 1, &ConvertKernels::qs8},
    {xnn_datatype_quint8, 1, &ConvertKernels::qu8}, {xnn_datatype_int32, 4, &ConvertKernels::i32},
};

Status require_quantization(const char* name, xnn_datatype datatype, const xnn_quantization_params* quantization) {
  if (quantization == nullptr) return invalid("%s_quantization is NULL", name);
  if (quantization->scale <= 0 || !std::isfinite(quantization->scale)) {
    return invalid("%s_quantization's scale is %g, and must be positive and finite", name, quantization->scale);
  }
  const int32_t lowest = datatype == xnn_datatype_qint8 ? INT8_MIN : 0;
  if (quantization->zero_point < lowest || quantization->zero_point > lowest + UINT8_MAX) {
    return invalid("%s_quantization's zero point is %d, outside %d to %d", name, quantization->zero_point, lowest,
                   lowest + UINT8_MAX);
  }
  return kSuccess;
}

}  // namespace

Status TensorType::describe(const char* name, xnn_datatype datatype, const xnn_quantization_params* quantization) {
  const Storage* storage = std::ranges::find(kStorages, datatype, &Storage::datatype);
  if (storage == std::end(kStorages)) {
    return fail(xnn_status_unsupported_parameter, "the datatype of %s is %d, which is not supported", name, datatype);
  }
  datatype_ = datatype;
  bytes_ = storage->bytes;
  if (is_quantized()) {
    WEEBILL_TRY(require_quantization(name, datatype, quantization));
    quantization_ = *quantization;
  }
  conversion_ = *families::kConvert.best([&](const ConvertKernels& table) {
    const Conversion& conversion = table.*storage->conversion;
    return conversion.widen != nullptr ? &conversion : nullptr;
  });
  return kSuccess;
}

}  // namespace weebill
