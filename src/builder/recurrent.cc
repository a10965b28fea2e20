#include "builder/recurrent.h"
#include "graph/primitives/control_flow.h"
#include "graph/primitives/gates.h"
#include "graph/primitives/normalize.h"

namespace weebill::builder {
namespace {

PartialShape without_first_axis(const PartialShape& shape) {
  return shape.least_rank() != 0 ? Shape(std::span(*shape.ranked()).subspan(1)) : PartialShape::unranked();
}

}  // namespace

Tensors recur(Tensor sequence, const Tensors& states, const Cell& cell, bool is_reversed, Tensor lengths) {
  Builder& builder = sequence.builder();
  Tensors inputs = {sequence};
  if (lengths)
    inputs.push_back(
        expand_dims(less(expand_dims(count_to(size_of(sequence, 0)), {1}), cast(lengths, Element::kInt64)), {2}));
  const auto sequences = static_cast<uint32_t>(inputs.size());
  inputs.insert(inputs.end(), states.begin(), states.end());
  uint32_t body = 0;
  {
    const Builder::Nesting nesting(builder);
    Tensors inner;
    for (const Tensor input : inputs) {
      inner.push_back(
          builder.input(input.type(), inner.size() < sequences ? without_first_axis(input.shape()) : input.shape()));
    }
    const Tensors old_states(inner.begin() + sequences, inner.end());
    for (size_t index = 0; const Tensor state : cell(inner[0], old_states)) {
      builder.output(lengths ? where(inner[1], state, old_states[index++]) : state);
    }
    inputs.insert(inputs.end(), nesting.scope.captured.begin(), nesting.scope.captured.end());
    body = nesting.scope.index;
  }
  Tensors outputs = builder.add(graph::kScan, {body, sequences, is_reversed ? 1U : 0U}, inputs,
                                std::vector(states.size() + 1, sequence.type()));
  if (lengths) outputs[0] = where(inputs[1], outputs[0], 0);
  return outputs;
}

Tensors LstmCell::operator()(Tensor step, const Tensors& states) const {
  const Tensor sums = clamp(clamp(step, sum_clamp) + fully_connect(states[0], recurrent), sum_clamp);
  const auto rounded = [](Tensor state, const Type& type) {
    return type.scaling == Scaling::kNone ? state : real(convert(state, type));
  };
  const auto kept = [&](Tensor memory) { return rounded(clamp(memory, memory_clamp), memory_type); };
  const auto is_given = [](Tensor tensor) { return static_cast<bool>(tensor); };
  Tensor memory;
  Tensor output;
  if (has_usual_activations && has_input_gate && !derives_forget_gate && std::ranges::none_of(peepholes, is_given) &&
      std::ranges::none_of(norm_scales, is_given)) {
    using Formula = graph::GateAttributes::Formula;
    memory = kept(apply(graph::kGates, {Formula::kLstmMemory, {places[kForget], places[kInput], places[kMemory]}},
                        {states[1], sums}));
    output = apply(graph::kGates, {Formula::kLstmOutput, {places[kOutput]}}, {memory, sums});
  } else {
    const Tensors parts = split(sums, -1, has_input_gate ? 4 : 3);
    const auto sum_of = [&](Gate which, Tensor seen) {
      constexpr float kEpsilon = 1e-8F;
      Tensor sum = parts[places[which]];
      if (peepholes[which]) sum = sum + peepholes[which] * seen;
      return norm_scales[which]
                 ? apply(graph::kNormalize, {-1, kEpsilon, 1}, {sum, norm_scales[which], norm_biases[which]})
                 : sum;
    };
    const Tensor forget = derives_forget_gate ? 1 - gate(sum_of(kInput, states[1])) : gate(sum_of(kForget, states[1]));
    const Tensor admit = has_input_gate ? gate(sum_of(kInput, states[1])) : 1 - forget;
    memory = kept(forget * states[1] + admit * candidate(sum_of(kMemory, {})));
    output = gate(sum_of(kOutput, memory)) * squash(memory);
  }
  if (projection) output = clamp(fully_connect(output, projection, projection_bias), projection_clamp);
  return {rounded(output, output_type), memory};
}

}  // namespace weebill::builder
