#pragma once

#include "formats/onnx/messages.h"

namespace weebill::formats::onnx {

/// Makes one node of DynamicQuantizeLinear, MatMulInteger or ConvInteger, Cast and the Mul by both scales, in nested
/// graphs too. A bias that is added in integers is added after it. It works on the file's nodes, since translating
/// those would already multiply the weights.
///
/// The integer operator then reads the real input, the weights, no zero point, theirs, and their scale, and writes the
/// scaled result. A MatMulIntegerToFloat or a QAttention after DynamicQuantizeLinear reads the real input too.
void fuse_dynamic_products(GraphMessage& graph);

}  // namespace weebill::formats::onnx
