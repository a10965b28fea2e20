#pragma once

#include <xnnpack.h>

#include "graph/graph.h"
#include "microkernels/elementwise/binary.h"

namespace weebill::graph {

void name_fields(auto& f, xnn_binary_operator& operation) { f("operation", operation, xnn_binary_add, kBinarySwiglu); }

/// Elementwise, with broadcasting, on the types that have vector kernels.
extern const Primitive<"binary", xnn_binary_operator> kBinary;

}  // namespace weebill::graph
