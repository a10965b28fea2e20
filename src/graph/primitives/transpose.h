#pragma once

#include <cstdint>

#include "graph/primitives/support/axes.h"

namespace weebill::graph {

struct ShuffleAttributes {
  uint32_t axis;
  uint32_t groups;
};

void name_fields(auto& f, ShuffleAttributes& a) {
  f("axis", a.axis);
  f("groups", a.groups);
}

extern const Primitive<"transpose", TransposeAttributes> kTranspose;
/// Cuts an axis into equal groups, and takes an element from each in turn.
extern const Primitive<"shuffle", ShuffleAttributes> kShuffle;

}  // namespace weebill::graph
