#include "microkernels/image/resize.h"

#include <vector>

#include "bench/microkernels/kernels.h"
#include "dispatch/families.h"

namespace weebill::bench {
namespace {

/// Doubles the sides of a square image.
void time_resize(const std::string& type, ResizeKernel ResizeKernels::* kernel, Element element, uint32_t side,
                 size_t channels) {
  time_kernel(families::kResize, type + "/" + std::to_string(channels) + "_channels",
              [=](const ResizeKernels& kernels, Workload& w) {
                std::vector<ResizeTap> taps(2 * side);
                for (uint32_t i = 0; i < 2 * side; ++i) {
                  taps[i] = {i / 2, lesser((i + 1) / 2, side - 1), 0.5F, 1 << (kResizeWeightBits - 1)};
                }
                const void* input = w.input(element, channels * side * side);
                void* output = w.output(element, channels * taps.size() * taps.size());
                w.run = [=] {
                  const ResizeShape shape = {taps.data(), taps.data(), side, taps.size(), channels, channels, channels};
                  (kernels.*kernel)(shape, {0, taps.size()}, input, output);
                };
              });
}

const Kernels kResizeKernels([] {
  time_resize("f32", &ResizeKernels::f32, Element::kFloat, 112, 1);
  time_resize("f32", &ResizeKernels::f32, Element::kFloat, 14, 64);
  time_resize("f16", &ResizeKernels::f16, Element::kHalf, 14, 64);
  time_resize("s8", &ResizeKernels::s8, Element::kInt8, 14, 64);
  time_resize("u8", &ResizeKernels::u8, Element::kUint8, 64, 3);
});

}  // namespace
}  // namespace weebill::bench
