#pragma once

#include "graph/graph.h"

namespace weebill::graph {

struct DynamicQuantizationAttributes {
  /// Whether every row of FP32 gets the scale and the zero point that ONNX's DynamicQuantizeLinear gives the whole.
  bool shares_range = false;
};

void name_fields(auto& f, DynamicQuantizationAttributes& a) {
  f.added_later();
  f("shares_range", a.shares_range);
}

/// From floating point to Scaling::kDynamic, which only ops with weights read.
extern const Primitive<"quantize_dynamically", DynamicQuantizationAttributes> kQuantizeDynamically;

}  // namespace weebill::graph
