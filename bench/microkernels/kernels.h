// The list of kernel benchmarks. Each other file in this folder adds one family's, and each is timed on every table of
// that family that this CPU can run:
//
//   const Kernels kSoftmax([] {
//     time_kernel(kF32Softmax, "1000", [](const SoftmaxKernels& kernels, Workload& w) {
//       const float* input = w.input<float>(1000);
//       float* output = w.output<float>(1000);
//       w.run = [=] { kernels.row(1000, input, output); };
//     });
//   });
#pragma once

#include <functional>
#include <string>

#include "bench/support/workload.h"
#include "dispatch/family.h"

namespace weebill::bench {

/// Constructing one has `add` called once the CPU is known.
struct Kernels {
  explicit Kernels(void (*add)());
};

/// `prepare` sets the workload's `run`, and may state its FLOPs or bytes.
void time_workload(const std::string& name, std::function<void(Workload&)> prepare);

/// Adds "family/name/isa" for each table, prepared by prepare(table, workload).
template <class Table, class Prepare>
void time_kernel(const Family<Table>& family, const std::string& name, Prepare prepare) {
  for (const auto& variant : family.variants) {
    if (!can_use(variant.isa)) continue;
    time_workload(family.name + ("/" + name + "/") + isa_name(variant.isa),
                  [=](Workload& workload) { prepare(*variant.table, workload); });
  }
}

}  // namespace weebill::bench
