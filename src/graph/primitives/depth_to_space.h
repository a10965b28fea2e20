#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

struct BlockAttributes {
  uint32_t block_size;
};

void name_fields(auto& f, BlockAttributes& a) { f("block_size", a.block_size, 2, UINT16_MAX); }

// Both take NHWC tensors.
extern const Primitive<"depth_to_space", BlockAttributes> kDepthToSpace;
extern const Primitive<"space_to_depth", BlockAttributes> kSpaceToDepth;

}  // namespace weebill::graph
