#include "bench/support/benchmark_main.h"

#include <weebill.h>
#include <xnnpack.h>

#include <cstdio>
#include <exception>
#include <utility>

#include "bench/support/number.h"

namespace weebill::bench {
namespace {

bool any_failed = false;

bool run_benchmarks(Arguments arguments) {
  for (const std::string& value : arguments.take("--threads=")) arguments.threads = parse_threads(value);
  XNN_CALL(Library::kWeebill, xnn_initialize, nullptr);
  benchmark::AddCustomContext("Instruction set", weebill_isa());
  benchmark::AddCustomContext("Threads", std::to_string(arguments.threads));
  register_benchmarks(arguments);
  if (!arguments.rest.empty()) throw std::invalid_argument(arguments.rest[0] + " is not an option of this program");
  return benchmark::RunSpecifiedBenchmarks() != 0 && !any_failed;
}

}  // namespace

std::vector<std::string> Arguments::take(const std::string& prefix) {
  std::vector<std::string> values;
  std::erase_if(rest, [&](const std::string& argument) {
    if (argument.starts_with(prefix)) values.push_back(argument.substr(prefix.size()));
    return argument.starts_with(prefix);
  });
  return values;
}

benchmark::internal::Benchmark* add_benchmark(const std::string& name, std::function<void(benchmark::State&)> body) {
  const auto guarded = [run = std::move(body)](benchmark::State& state) {
    try {
      run(state);
    } catch (const std::exception& error) {
      any_failed = true;
      state.SkipWithError(error.what());
    }
  };
  return benchmark::RegisterBenchmark(name.c_str(), guarded)->UseRealTime();
}

void time_runs(benchmark::State& state, const Workload& workload) {
  while (state.KeepRunning()) workload.run();
  const auto bytes = static_cast<int64_t>(workload.weight_bytes + workload.copied_bytes);
  if (bytes != 0) state.SetBytesProcessed(state.iterations() * bytes);
  if (workload.flops != 0) state.counters["FLOP"] = {workload.flops, benchmark::Counter::kIsIterationInvariantRate};
}

}  // namespace weebill::bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  return weebill::bench::run_benchmarks({{argv + 1, argv + argc}}) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
