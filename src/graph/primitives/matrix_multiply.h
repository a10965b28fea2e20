#pragma once

#include "graph/graph.h"

namespace weebill::graph {

struct FullyConnectedAttributes {
  /// Whether the filter is [input channels, output channels].
  bool is_transposed;
  /// Whether the input is cut into rows whatever its shape, which makes the output a matrix.
  bool flattens;
  /// For blockwise 4-bit weights: whether an FP32 input is first rounded to 8 bits, with a scale for each block. A
  /// block is the weights', or its greatest common divisor with 256.
  bool rounds_input = false;
};

void name_fields(auto& f, FullyConnectedAttributes& a) {
  f("is_transposed", a.is_transposed);
  f("flattens", a.flattens);
  f.added_later();
  f("rounds_input", a.rounds_input);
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
