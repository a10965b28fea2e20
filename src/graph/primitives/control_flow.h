// The ops that run a nested graph for a choice, and along a sequence.
#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

/// Indices into Graph::nested.
struct IfAttributes {
  uint32_t then_graph;
  uint32_t else_graph;
};

void name_fields(auto& f, IfAttributes& a) {
  f.graph("then_graph", a.then_graph);
  f.graph("else_graph", a.else_graph);
}

/// Takes a bool, then whatever the branches read. Each branch has an input for each of those and an output for each of
/// the node's, in the order of their ids. The branches' outputs may differ in shape.
extern const Primitive<"if", IfAttributes> kIf;

struct ScanAttributes {
  uint32_t graph;
  uint32_t sequences;
  uint32_t is_reversed;
};

void name_fields(auto& f, ScanAttributes& a) {
  f.graph("graph", a.graph);
  f("sequences", a.sequences);
  f("is_reversed", a.is_reversed);
}

/// Runs a nested graph once for each step along the first axis of some sequences, as a recurrent layer does. The node
/// takes the sequences, the first states, and whatever else the graph reads. The graph takes the same, one step at a
/// time, and gives new states. The node gives the first state of every step, and then the last states.
extern const Primitive<"scan", ScanAttributes> kScan;

}  // namespace weebill::graph
