// Recurrent layers, as a nested graph that a scan runs at each step.
#pragma once

#include <array>
#include <functional>

#include "builder/expressions.h"

namespace weebill::builder {

using Activation = std::function<Tensor(Tensor)>;

/// From one step of the sequence and the old states, the new ones. The first state is the step's output.
using Cell = std::function<Tensors(Tensor step, const Tensors& states)>;

/// Runs `cell` along a sequence [steps, batch, channels]. It gives the outputs of all the steps, then the last states.
/// With `lengths`, the steps past a sequence's end change nothing, and give zeros.
Tensors recur(Tensor sequence, const Tensors& states, const Cell& cell, bool is_reversed = false, Tensor lengths = {});

/// A Cell whose states are the output and the memory. A step holds what the input adds to each gate, side by side.
struct LstmCell {
  enum Gate : uint8_t { kOutput, kForget, kMemory, kInput, kGates };

  /// Where each gate lies in a step. Without an input gate, there are three, and the forget gate's complement serves.
  std::array<uint32_t, kGates> places = {kOutput, kForget, kMemory, kInput};
  bool has_input_gate = true;
  /// The other way round: the input gate's complement is the forget gate.
  bool derives_forget_gate = false;
  /// [gates × units, outputs]
  Tensor recurrent;
  Activation gate;
  Activation candidate;
  Activation squash;
  /// Whether those are the sigmoid, tanh and tanh.
  bool has_usual_activations = false;

  // All of these may be missing. A gate that is normalized gets its bias after that.
  std::array<Tensor, kGates> peepholes = {};
  std::array<Tensor, kGates> norm_scales = {};
  std::array<Tensor, kGates> norm_biases = {};
  Tensor projection = {};
  Tensor projection_bias = {};
  /// For what the input adds to the gates, and for that with what the last output adds.
  Clamp sum_clamp = {};
  Clamp memory_clamp = {};
  Clamp projection_clamp = {};
  /// If these are quantized, the two states are rounded to them at each step.
  Type output_type = {Element::kFloat};
  Type memory_type = {Element::kFloat};

  Tensors operator()(Tensor step, const Tensors& states) const;
};

}  // namespace weebill::builder
