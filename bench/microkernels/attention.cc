#include "microkernels/attention/attention.h"

#include "bench/microkernels/kernels.h"
#include "dispatch/families.h"

namespace weebill::bench {
namespace {

constexpr size_t kCount = 512;

void time_rows(const std::string& type, AttentionRowKernels AttentionKernels::* rows, Element element) {
  time_kernel(families::kAttention, "load_and_store_" + type, [=](const AttentionKernels& kernels, Workload& w) {
    void* row = w.input(element, kCount);
    auto* floats = w.output<float>(kCount);
    w.run = [=] {
      (kernels.*rows).load(kCount, row, nullptr, 2, floats);
      (kernels.*rows).store(kCount, floats, 0.5F, row);
    };
  });
}

void prepare_weights(const AttentionKernels& kernels, Workload& w) {
  constexpr size_t kSide = 64;
  const LogitBlock block{kSide,
                         kSide,
                         w.input<float>(kSide * kSide),
                         0,
                         nullptr,
                         false,
                         nullptr,
                         nullptr,
                         w.input<float>(kSide),
                         w.input<float>(kSide),
                         w.output<float>(kSide)};
  w.run = [=] { kernels.weigh(block); };
}

const Kernels kAttentionKernels([] {
  time_rows("f32", &AttentionKernels::f32, Element::kFloat);
  time_rows("f16", &AttentionKernels::f16, Element::kHalf);
  time_kernel(families::kAttention, "weigh", prepare_weights);
});

}  // namespace
}  // namespace weebill::bench
