// Ops that rearrange one tensor.
#pragma once

#include <cstddef>
#include <cstdint>

#include "graph/primitives/support/axes.h"

namespace weebill::graph {

struct SliceAttributes {
  size_t rank;
  size_t offsets[kMaxRank];
  /// 0 takes the rest of the axis.
  size_t sizes[kMaxRank];
};

struct PadAttributes {
  uint32_t rank;
  /// A real number, whatever the tensor's type.
  float value;
  size_t before[kMaxRank];
  size_t after[kMaxRank];
};

struct BlockAttributes {
  uint32_t block_size;
};

struct ShuffleAttributes {
  uint32_t axis;
  uint32_t groups;
};

extern const OpWith<TransposeAttributes> kTranspose;
/// Cuts an axis into equal groups, and takes an element from each in turn.
extern const OpWith<ShuffleAttributes> kShuffle;
extern const OpWith<SliceAttributes> kSlice;
extern const OpWith<PadAttributes> kPad;
// These two take NHWC tensors.
extern const OpWith<BlockAttributes> kDepthToSpace;
extern const OpWith<BlockAttributes> kSpaceToDepth;

}  // namespace weebill::graph
