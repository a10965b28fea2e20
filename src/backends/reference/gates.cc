#include "graph/primitives/gates.h"

#include "backends/reference/formula.h"

namespace weebill::backends::reference {

template <>
void formula<kGates>(Call& node) {
  const auto& a = node.attributes<GateAttributes>();
  const size_t units = node.input().shape.from_end(0);
  const Reals sums[] = {node.reals(1), node.reals(2)};
  Reals states = node.reals();
  for (size_t i = 0; i < states.size(); ++i) {
    const auto gate = [&](size_t index, size_t tensor = 0) {
      return sums[tensor][(i / units * a.parts() + a.places[index]) * units + i % units];
    };
    switch (a.formula) {
      case GateAttributes::Formula::kLstmMemory:
        states[i] = sigmoid(gate(0)) * states[i] + sigmoid(gate(1)) * std::tanh(gate(2));
        break;
      case GateAttributes::Formula::kLstmOutput:
        states[i] = sigmoid(gate(0)) * std::tanh(states[i]);
        break;
      case GateAttributes::Formula::kGru:
        const double update = sigmoid(gate(0) + gate(0, 1));
        states[i] = update * states[i] + (1 - update) * std::tanh(gate(2) + sigmoid(gate(1) + gate(1, 1)) * gate(2, 1));
    }
  }
  // Terms of up to 1 may cancel.
  node.give(states, Reals(states.size(), 0.25));
}

}  // namespace weebill::backends::reference
