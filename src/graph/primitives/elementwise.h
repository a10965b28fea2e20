// Ops whose output has the shape of their inputs.
#pragma once

#include <xnnpack.h>

#include "graph/graph.h"

namespace weebill::graph {

struct UnaryAttributes {
  xnn_unary_operator operation;
  xnn_unary_params params;

  static UnaryAttributes of(Clamp clamp) { return {xnn_unary_clamp, {.clamp = {clamp.min, clamp.max}}}; }
};

extern const OpWith<UnaryAttributes> kUnary;
extern const OpWith<xnn_binary_operator> kBinary;
/// From floating point to Scaling::kDynamic.
extern const OpWith<NoAttributes> kQuantizeDynamically;
/// Along the innermost axis.
extern const OpWith<NoAttributes> kSoftmax;

}  // namespace weebill::graph
