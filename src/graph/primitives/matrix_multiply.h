#pragma once

#include "graph/graph.h"

namespace weebill::graph {

struct FullyConnectedAttributes {
  /// Whether the filter is [input channels, output channels].
  bool is_transposed;
  /// Whether the input is cut into rows whatever its shape, which makes the output a matrix.
  bool flattens;
};

void name_fields(auto& f, FullyConnectedAttributes& a) {
  f("is_transposed", a.is_transposed);
  f("flattens", a.flattens);
}

/// Takes an input, a filter and an optional bias.
extern const Primitive<"fully_connected", FullyConnectedAttributes> kFullyConnected;

struct MatrixMultiplyAttributes {
  bool transposes_b;
};

void name_fields(auto& f, MatrixMultiplyAttributes& a) { f("transposes_b", a.transposes_b); }

/// As NumPy's: the axes before the last two broadcast, and either operand may be a vector. Plain integers wrap round.
extern const Primitive<"matrix_multiply", MatrixMultiplyAttributes> kMatrixMultiply;

}  // namespace weebill::graph
