#include "microkernels/attention/rope.h"

#include "bench/microkernels/kernels.h"
#include "dispatch/families.h"

namespace weebill::bench {
namespace {

void time_rope(const char* name, RopeKernel RopeKernels::* kernel, Element element) {
  time_kernel(families::kRope, name, [=](const RopeKernels& kernels, Workload& w) {
    constexpr size_t kHeads = 32;
    constexpr size_t kChannels = 128;
    const void* input = w.input(element, kHeads * kChannels);
    const void* weights = w.input(element, kChannels);
    void* output = w.output(element, kHeads * kChannels);
    w.run = [=] {
      (kernels.*kernel)(kHeads, kChannels / 2, input,
                        joined_weights(weights, kChannels / 2 * (element == Element::kHalf ? 2 : 4)), output);
    };
  });
}

const Kernels kRopeKernels([] {
  time_rope("f32", &RopeKernels::f32, Element::kFloat);
  time_rope("f16", &RopeKernels::f16, Element::kHalf);
});

}  // namespace
}  // namespace weebill::bench
