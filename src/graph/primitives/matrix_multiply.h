#pragma once

#include "graph/graph.h"

namespace weebill::graph {

struct FullyConnectedAttributes {
  /// Whether the filter is [input channels, output channels].
  bool is_transposed;
  /// Whether the input is cut into rows whatever its shape, which makes the output a matrix.
  bool flattens;
};

/// Takes an input, a filter and an optional bias.
extern const OpWith<FullyConnectedAttributes> kFullyConnected;

struct MatrixMultiplyAttributes {
  bool transposes_b;
};

/// As NumPy's: the axes before the last two broadcast, and either operand may be a vector.
extern const OpWith<MatrixMultiplyAttributes> kMatrixMultiply;

}  // namespace weebill::graph
