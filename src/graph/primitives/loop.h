#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

struct LoopAttributes {
  uint32_t graph;
  /// How many values an iteration passes to the next.
  uint32_t carried;
};

void name_fields(auto& f, LoopAttributes& a) {
  f.graph("graph", a.graph);
  f("carried", a.carried);
}

/// Runs a nested graph up to a number of times, while a condition holds.
///
/// The node takes that INT64 and that bool, the first carried values, the beginnings of some lists, and whatever else
/// the graph reads. It gives the last carried values and the lists.
///
/// The graph takes the INT64 number of its iteration, the carried values and the rest. It gives the next condition, the
/// next carried values, whose shapes may change, and a piece for each list, which is joined to it on the first axis. A
/// list of no length takes the piece's shape.
extern const Primitive<"loop", LoopAttributes> kLoop;

}  // namespace weebill::graph
