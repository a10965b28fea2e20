#pragma once

#include "graph/graph.h"

namespace weebill::graph {

/// Rotary position embedding. Takes [batch, tokens, heads, channels], and weights for at least as many tokens: for
/// each, the cosines and then the sines. Channel i of the first half is rotated with channel i of the second.
///
/// With a third input, the second has only the cosines, and the third the sines. The three broadcast along all axes but
/// the last, whatever those mean. Along the last, they have an element for each pair of channels, or for each channel.
extern const Primitive<"rope"> kRope;

}  // namespace weebill::graph
