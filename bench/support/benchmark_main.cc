#include "bench/support/benchmark_main.h"

#include <weebill.h>
#include <xnnpack.h>

#include <charconv>
#include <cstdio>
#include <exception>
#include <string_view>
#include <utility>

namespace weebill::bench {
namespace {

bool any_failed = false;

/// Reads the argument, which Google Benchmark left, as --threads=N.
bool parse_threads(std::string_view argument, size_t& threads) {
  constexpr std::string_view kPrefix = "--threads=";
  if (!argument.starts_with(kPrefix)) return false;
  const auto [end, error] = std::from_chars(argument.begin() + kPrefix.size(), argument.end(), threads);
  return error == std::errc() && end == argument.end() && threads != 0;
}

}  // namespace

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

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  size_t threads = 1;
  for (int index = 1; index < argc; ++index) {
    if (weebill::bench::parse_threads(argv[index], threads)) continue;
    std::fprintf(stderr, "%s is neither --threads=N nor an option that --help lists\n", argv[index]);
    return 2;
  }
  if (xnn_initialize(nullptr) != xnn_status_success) {
    std::fprintf(stderr, "%s\n", weebill_last_error());
    return 1;
  }
  benchmark::AddCustomContext("Instruction set", weebill_isa());
  benchmark::AddCustomContext("Threads", std::to_string(threads));
  weebill::bench::register_benchmarks(threads);
  return benchmark::RunSpecifiedBenchmarks() == 0 || weebill::bench::any_failed ? 1 : 0;
}
