// bench_microkernels: times each kernel on each instruction set, on the calling thread.
#include <utility>
#include <vector>

#include "base/float_mode.h"
#include "bench/microkernels/kernels.h"
#include "bench/support/benchmark_main.h"

namespace weebill::bench {
namespace {

std::vector<void (*)()>& families() {
  static std::vector<void (*)()> list;
  return list;
}

}  // namespace

Kernels::Kernels(void (*add)()) { families().push_back(add); }

void time_workload(const std::string& name, std::function<void(Workload&)> prepare) {
  add_benchmark(name, [set_up = std::move(prepare)](benchmark::State& state) {
    Workload workload(Library::kWeebill, 1);
    set_up(workload);
    const KernelFloatMode mode;
    time_runs(state, workload);
  });
}

void register_benchmarks(Arguments& /*arguments*/) {
  for (const auto add : families()) add();
}

}  // namespace weebill::bench
