// The operators of the domain com.microsoft, which ONNX Runtime's tools write.
#pragma once

#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx::microsoft {

Translations attention_translations();
Translations blockwise_translations();
Translations fused_translations();
Translations qlinear_translations();

}  // namespace weebill::formats::onnx::microsoft
