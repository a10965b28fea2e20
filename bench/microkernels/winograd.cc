#include "microkernels/convolution/winograd.h"

#include <vector>

#include "bench/microkernels/kernels.h"
#include "dispatch/families.h"

namespace weebill::bench {
namespace {

/// One tile there and back.
void time_transforms(const std::string& name, WinogradTransforms WinogradKernels::* size) {
  time_kernel(families::kWinograd, name + "/64_channels", [=](const WinogradKernels& kernels, Workload& w) {
    constexpr size_t kChannels = 64;
    const WinogradTransforms transforms = kernels.*size;
    std::vector<const float*> inputs(transforms.points());
    std::vector<float*> outputs(transforms.outputs * transforms.outputs);
    for (const float*& pixel : inputs) pixel = w.input<float>(kChannels);
    for (float*& pixel : outputs) pixel = w.output<float>(kChannels);
    auto* points = w.output<float>(transforms.points() * kChannels);
    w.run = [=] {
      transforms.input(kChannels, inputs.data(), points, kChannels);
      transforms.output(kChannels, points, kChannels, inputs[0], {}, outputs.data());
    };
  });
}

const Kernels kWinogradKernels([] {
  time_transforms("2x2", &WinogradKernels::small);
  time_transforms("4x4", &WinogradKernels::large);
});

}  // namespace
}  // namespace weebill::bench
