#include "microkernels/elementwise/gates.h"

#include <array>

#include "bench/microkernels/kernels.h"
#include "dispatch/families.h"

namespace weebill::bench {
namespace {

void time_gates(const std::string& name, GateKernel GateKernels::* kernel) {
  time_kernel(families::kGates, name + "/256_units", [=](const GateKernels& kernels, Workload& w) {
    constexpr size_t kUnits = 256;
    std::array<const float*, 6> gates{};
    for (const float*& gate : gates) gate = w.input<float>(kUnits);
    const auto* state = w.input<float>(kUnits);
    auto* output = w.output<float>(kUnits);
    w.run = [=] { (kernels.*kernel)(kUnits, gates.data(), state, {}, output); };
  });
}

const Kernels kGateKernels([] {
  time_gates("lstm_memory", &GateKernels::lstm_memory);
  time_gates("lstm_output", &GateKernels::lstm_output);
  time_gates("gru", &GateKernels::gru);
});

}  // namespace
}  // namespace weebill::bench
