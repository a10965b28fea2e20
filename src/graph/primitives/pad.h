#pragma once

#include <cstddef>
#include <cstdint>

#include "graph/primitives/support/axes.h"

namespace weebill::graph {

struct PadAttributes {
  uint32_t rank;
  /// A real number, whatever the tensor's type.
  float value;
  size_t before[kMaxRank];
  size_t after[kMaxRank];
};

void name_fields(auto& f, PadAttributes& a) {
  f("value", a.value);
  f.list("before", a.rank, a.before);
  for (size_t& amount : std::span(a.after, a.rank)) f("after", amount);
}

/// By amounts and with a number that are known beforehand, which lets a convolution take it over.
extern const Primitive<"pad", PadAttributes> kPad;

}  // namespace weebill::graph
