#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

struct GateAttributes {
  /// The formulas of microkernels/elementwise/gates.h.
  enum class Formula : uint32_t { kLstmMemory, kLstmOutput, kGru };

  Formula formula;
  /// Where the formula's gates a, b and c lie among the sums.
  uint32_t places[3];

  uint32_t parts() const { return formula == Formula::kGru ? 3 : 4; }
};

void name_fields(auto& f, GateAttributes& a) {
  f("formula", a.formula, GateAttributes::Formula::kLstmMemory, GateAttributes::Formula::kGru);
  for (uint32_t& place : a.places) f("places", place, 0U, a.parts() - 1);
}

/// Takes an FP32 state, and sums that have parts() gates side by side for each row of it. A GRU takes two tensors of
/// sums: from the input, and from the state.
extern const Primitive<"gates", GateAttributes> kGates;

}  // namespace weebill::graph
