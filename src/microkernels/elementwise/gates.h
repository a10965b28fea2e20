// The elementwise part of a recurrent layer's step.
#pragma once

#include <cstddef>

#include "microkernels/output_stage.h"

namespace weebill {

/// Each gate's sums come before their activation. The result is clamped as `stage` says.
using GateKernel = void (*)(size_t count, const float* const* gates, const float* state, const OutputStage& stage,
                            float* output);

/// Where σ is the sigmoid, s the state, and a, b and so on the gates:
struct GateKernels {
  /// σ(a) × s + σ(b) × tanh(c)
  GateKernel lstm_memory;
  /// σ(a) × tanh(s)
  GateKernel lstm_output;
  /// n + σ(a + d) × (s − n), where n = tanh(c + σ(b + e) × f)
  GateKernel gru;
};

}  // namespace weebill
