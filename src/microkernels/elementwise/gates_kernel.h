#pragma once

#include "microkernels/elementwise/gates.h"
#include "microkernels/elementwise/vector_math.h"
#include "microkernels/simd/lanes.h"

namespace weebill {
namespace {

template <class Simd>
struct Gates {
  using Float = typename Simd::Float;
  using Math = VectorMath<Simd>;

  /// Formula::of(gate, state) gives a vector of the output, where gate(index) loads a vector of sums.
  template <class Formula>
  static void apply(size_t count, const float* const* gates, const float* state, const OutputStage& stage,
                    float* output) {
    const Float low = Simd::broadcast(stage.min);
    const Float high = Simd::broadcast(stage.max);
    for_each_remaining_vector<Simd>(0, count, [=](size_t i, auto lanes) WEEBILL_INLINE_LAMBDA {
      const auto gate = [=](size_t index) WEEBILL_INLINE_LAMBDA { return lanes.load(gates[index] + i); };
      lanes.store(output + i, Simd::clamp(Formula::of(gate, lanes.load(state + i)), low, high));
    });
  }

  struct LstmMemory {
    static WEEBILL_INLINE Float of(auto gate, Float state) {
      return Simd::fma(Math::sigmoid(gate(0)), state, Math::sigmoid(gate(1)) * Math::tanh(gate(2)));
    }
  };

  struct LstmOutput {
    static WEEBILL_INLINE Float of(auto gate, Float state) { return Math::sigmoid(gate(0)) * Math::tanh(state); }
  };

  struct Gru {
    static WEEBILL_INLINE Float of(auto gate, Float state) {
      const Float candidate = Math::tanh(Simd::fma(Math::sigmoid(gate(1) + gate(4)), gate(5), gate(2)));
      return Simd::fma(Math::sigmoid(gate(0) + gate(3)), state - candidate, candidate);
    }
  };

  static constexpr GateKernels kKernels{apply<LstmMemory>, apply<LstmOutput>, apply<Gru>};
};

}  // namespace
}  // namespace weebill
