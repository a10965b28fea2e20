// The programs on Google Benchmark share one main(). Beside that library's options it takes --threads=N.
#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <functional>
#include <string>

#include "bench/support/workload.h"

namespace weebill::bench {

/// Each program defines this. It is called once Weebill is initialized.
void register_benchmarks(size_t threads);

/// Registers `body` to be timed by the wall clock. An exception from it fails the benchmark and the program.
benchmark::internal::Benchmark* add_benchmark(const std::string& name, std::function<void(benchmark::State&)> body);

/// Times a prepared workload, and reports the FLOPs or bytes that it states as a rate.
void time_runs(benchmark::State& state, const Workload& workload);

}  // namespace weebill::bench
