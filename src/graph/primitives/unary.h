#pragma once

#include <xnnpack.h>

#include "graph/graph.h"
#include "microkernels/elementwise/unary.h"

namespace weebill::graph {

struct UnaryAttributes {
  xnn_unary_operator operation;
  xnn_unary_params params;

  static UnaryAttributes of(Clamp clamp) { return {xnn_unary_clamp, {.clamp = {clamp.min, clamp.max}}}; }
  /// A conversion to 8 bits that rounds x / scale, as ONNX does. The usual one rounds x × (1 / scale).
  static UnaryAttributes quantizing_by_division() { return {xnn_unary_convert, {.clamp = {1, 0}}}; }
  bool divides() const { return operation == xnn_unary_convert && params.clamp.min == 1; }
};

void name_fields(auto& f, UnaryAttributes& a) {
  f("operation", a.operation, size_t{0}, kUnaryOperators - 1);
  f("first_parameter", a.params.clamp.min);
  f("second_parameter", a.params.clamp.max);
}

/// Elementwise, on the types that have vector kernels.
extern const Primitive<"unary", UnaryAttributes> kUnary;

WEEBILL_INLINE bool is_unary(NodeRef node, xnn_unary_operator operation) {
  return node.is(kUnary) && node.attributes<UnaryAttributes>().operation == operation;
}

}  // namespace weebill::graph
