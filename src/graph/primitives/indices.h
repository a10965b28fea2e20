// Ops that make lists of sizes, numbers or places.
#pragma once

#include <cstddef>

#include "graph/primitives/support/axes.h"

namespace weebill::graph {

/// The sizes of its input's axes, in the attribute's order unless its rank is 0.
extern const OpWith<TransposeAttributes> kShapeOf;
/// Takes three scalars, and counts from the first up to the second in steps of the third.
extern const OpWith<NoAttributes> kRange;

struct MaxIndicesAttributes {
  struct Axis {
    size_t taps;
    size_t stride;
    size_t dilation;
    size_t pad_before;
  };

  Axis axes[3];
  size_t is_column_major;
};

/// Takes a tensor [batch, channels, up to three axes] and its max pooling, and gives where in the whole tensor each
/// maximum came from.
extern const OpWith<MaxIndicesAttributes> kMaxIndices;

}  // namespace weebill::graph
