#include "operators/convolution/depthwise.h"

#include <stdexcept>

#include "bench/microkernels/kernels.h"

namespace weebill::bench {
namespace {

constexpr size_t kChannels = 64;
constexpr size_t kSide = 14;

/// The window picks the kernel, as it does in a convolution.
void time_window(const Family<DepthwiseKernels>& family, const GemmType& type, Element element, uint32_t taps,
                 uint32_t stride) {
  const std::string name = std::to_string(taps) + "x" + std::to_string(taps) + "_stride_" + std::to_string(stride);
  time_kernel(family, name, [=](const DepthwiseKernels& kernels, Workload& w) {
    const uint32_t pad = taps / 2;
    const Window window{pad, pad, pad, pad, taps, taps, stride, stride};
    const GemmArguments arguments =
        quantized_arguments(type, {0, 1}, 0, w.input<float>(kChannels, 1e-4, 1e-3),
                            w.input(element, window.taps() * kChannels), nullptr, {0, 1}, -100, 100, 0, nullptr);
    Depthwise depthwise;
    if (!depthwise.plan(kernels, arguments, window, kChannels)) throw std::runtime_error("no kernel takes the window");
    std::byte* weights = at(w.scratch(depthwise.bytes().value()));
    depthwise.pack(arguments, arguments.weights(window.taps(), 1), weights);
    const WindowAxis axis{kSide * stride, kSide, taps, stride, 1, pad};
    depthwise.reshape(axis, axis, kChannels * size_of(element), kChannels * size_of(element));

    const std::byte* input = at(w.input(element, axis.input * axis.input * kChannels));
    std::byte* output = at(w.output(element, kSide * kSide * kChannels));
    w.flops = static_cast<double>(2 * kSide * kSide * kChannels * window.taps());
    w.run = [=] { depthwise.run(Threads(nullptr), 1, input, weights, output); };
  });
}

const Kernels kDepthwiseKernels([] {
  for (const uint32_t taps : {3, 5, 7}) {
    for (const uint32_t stride : {1, 2}) {
      time_window(families::kF32Depthwise, gemm_types::kF32, Element::kFloat, taps, stride);
      time_window(families::kF16Depthwise, gemm_types::kF16, Element::kHalf, taps, stride);
      time_window(families::kInt8Depthwise, gemm_types::kQs8Qc8w, Element::kInt8, taps, stride);
    }
  }
});

}  // namespace
}  // namespace weebill::bench
