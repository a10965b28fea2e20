// The ops that give the same bits as elements of another size.
#pragma once

#include "graph/graph.h"

namespace weebill::graph {

/// Between plain types of whole bytes. Narrower elements get a last axis for the parts of each, and wider ones lose it.
extern const Primitive<"bitcast"> kBitcast;
/// Between plain INT4 and INT8, or UINT4 and UINT8. A byte keeps its low half.
extern const Primitive<"nibbles"> kNibbles;

}  // namespace weebill::graph
