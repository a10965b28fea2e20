#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

struct RandomAttributes {
  uint32_t seed;
  uint32_t stream;
};

void name_fields(auto& f, RandomAttributes& a) {
  f("seed", a.seed);
  f("stream", a.stream);
}

/// Takes a shape and an INT64 counter, and gives FP32 multiples of 2^−24 from 0 up to 1. Element i has the top bits of
/// SplitMix64's number i. That starts from its own number `counter` for the state seed + 2^32 × stream.
extern const Primitive<"random", RandomAttributes> kRandom;

}  // namespace weebill::graph
