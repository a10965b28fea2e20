#pragma once

#include <xnnpack.h>
#include <cstddef>
#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

struct ReduceAttributes {
  xnn_reduce_operator operation;
  uint32_t keeps_axes;
  size_t axis_count;
  /// Negative ones count from the end.
  int64_t axes[kMaxRank];
};

extern const OpWith<ReduceAttributes> kReduce;

}  // namespace weebill::graph
