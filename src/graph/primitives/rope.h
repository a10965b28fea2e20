#pragma once

#include "graph/graph.h"

namespace weebill::graph {

/// Rotary position embedding. Takes [batch, tokens, heads, channels], and weights for at least as many tokens: for
/// each, the cosines and then the sines. Channel i of the first half is rotated with channel i of the second.
extern const Primitive<"rope"> kRope;

}  // namespace weebill::graph
