// bench_operators: times each case in Weebill alone.
#include "bench/operators/cases.h"
#include "bench/support/benchmark_main.h"

namespace weebill::bench {

void register_benchmarks(Arguments& arguments) {
  for (const Case& timed : all_cases()) {
    add_benchmark(timed.name, [&timed, threads = arguments.threads](benchmark::State& state) {
      Workload workload(Library::kWeebill, threads);
      timed.prepare(workload);
      time_runs(state, workload);
    })->Unit(benchmark::kMicrosecond);
  }
}

}  // namespace weebill::bench
