#include "microkernels/attention/attention.h"

#include "bench/microkernels/kernels.h"
#include "dispatch/families.h"

namespace weebill::bench {
namespace {

constexpr size_t kCount = 512;

void time_rows(const std::string& type, AttentionRowKernels AttentionKernels::* rows, Element element) {
  time_kernel(families::kAttention, "scale_query_" + type, [=](const AttentionKernels& kernels, Workload& w) {
    const void* query = w.input(element, kCount);
    const void* scale = w.input(element, kCount);
    auto* scaled = w.output<float>(kCount);
    w.run = [=] { (kernels.*rows).scale_query(kCount, query, scale, scaled); };
  });
  time_kernel(families::kAttention, "weigh_" + type, [=](const AttentionKernels& kernels, Workload& w) {
    auto* logits = w.input<float>(kCount);
    const void* mask = w.input(element, kCount);
    w.run = [=] { (kernels.*rows).weigh(kCount, logits, mask, 0); };
  });
}

const Kernels kAttentionKernels([] {
  time_rows("f32", &AttentionKernels::f32, Element::kFloat);
  time_rows("f16", &AttentionKernels::f16, Element::kHalf);
});

}  // namespace
}  // namespace weebill::bench
