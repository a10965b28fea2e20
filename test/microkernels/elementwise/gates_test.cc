#include "microkernels/elementwise/gates.h"

#include <cmath>

#include "dispatch/families.h"
#include "test/support/random.h"
#include "test/support/variants.h"

namespace weebill::test {
namespace {

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

/// formula(gates, state) is what the kernel should give, before the clamp.
void check(GateKernel kernel, size_t gate_count, double (*formula)(const double* gates, double state)) {
  Random random(1);
  OutputStage stage{};
  stage.min = -0.9F;
  stage.max = 1.5F;
  for (size_t count = 1; count <= 35; ++count) {
    std::vector<Guarded<float>> sums;
    const float* gates[6] = {};
    for (size_t index = 0; index < gate_count; ++index)
      gates[index] = sums.emplace_back(random.values<float>(count, -6, 6), random.edge()).data();
    const Guarded<float> state(random.values<float>(count, -2, 2), random.edge());
    const Guarded<float> output(count, random.edge());
    kernel(count, gates, state.data(), stage, output.data());
    for (size_t i = 0; i < count; ++i) {
      double values[6] = {};
      for (size_t index = 0; index < gate_count; ++index) values[index] = gates[index][i];
      ASSERT_NEAR(output[i], std::clamp<double>(formula(values, state[i]), stage.min, stage.max), 2e-6)
          << i << " of " << count;
    }
  }
}

TEST(GateKernels, MatchPlainLoopsOnEveryRemainder) {
  for_each_variant(families::kGates, [](const GateKernels& kernels) {
    check(kernels.lstm_memory, 3,
          [](const double* g, double s) { return sigmoid(g[0]) * s + sigmoid(g[1]) * std::tanh(g[2]); });
    check(kernels.lstm_output, 1, [](const double* g, double s) { return sigmoid(g[0]) * std::tanh(s); });
    check(kernels.gru, 6, [](const double* g, double s) {
      const double update = sigmoid(g[0] + g[3]);
      return update * s + (1 - update) * std::tanh(g[2] + sigmoid(g[1] + g[4]) * g[5]);
    });
  });
}

}  // namespace
}  // namespace weebill::test
