#include "microkernels/image/pooling.h"

#include "bench/microkernels/kernels.h"
#include "dispatch/families.h"

namespace weebill::bench {
namespace {

void time_pooling(const char* name, PoolingKernel PoolingKernels::* kernel, Element element, size_t taps) {
  time_kernel(families::kPooling, name, [=](const PoolingKernels& kernels, Workload& w) {
    constexpr size_t kChannels = 64;
    const WindowAxis axis = {28, 14, taps, 2, 1, 0};
    const PoolingShape shape = {axis, axis, kChannels, kChannels, kChannels, kChannels};
    const size_t count = axis.input * axis.input * kChannels;
    const PoolingTensors tensors = {w.input(element, count), w.output(element, count), w.input<uint32_t>(count, 0, 3)};
    w.run = [=] { (kernels.*kernel)(shape, {0, 127, 0.1F, 0, 0}, {0, axis.output}, tensors); };
  });
}

const Kernels kPoolingKernels([] {
  time_pooling("max_f32", &PoolingKernels::max_f32, Element::kFloat, 3);
  time_pooling("max_f16", &PoolingKernels::max_f16, Element::kHalf, 3);
  time_pooling("max_s8", &PoolingKernels::max_s8, Element::kInt8, 3);
  time_pooling("max_u8", &PoolingKernels::max_u8, Element::kUint8, 3);
  time_pooling("average_f32", &PoolingKernels::average_f32, Element::kFloat, 3);
  time_pooling("average_f16", &PoolingKernels::average_f16, Element::kHalf, 3);
  time_pooling("average_qu8", &PoolingKernels::average_qu8, Element::kUint8, 3);
  time_pooling("argmax_f32", &PoolingKernels::argmax_f32, Element::kFloat, 2);
  time_pooling("unpool_x32", &PoolingKernels::unpool_x32, Element::kFloat, 2);
});

}  // namespace
}  // namespace weebill::bench
