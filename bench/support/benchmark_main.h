// The programs on Google Benchmark share one main(). Beside that library's options it takes --threads=N.
#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "bench/support/workload.h"

namespace weebill::bench {

/// What Google Benchmark left of the command line. An argument that the program doesn't take is an error.
struct Arguments {
  /// Removes the arguments that start with `prefix`, and returns what follows it in each.
  std::vector<std::string> take(const std::string& prefix);
  bool take_flag(const std::string& flag) { return std::erase(rest, flag) != 0; }

  std::vector<std::string> rest;
  size_t threads = 1;
};

/// Each program defines this. It is called once Weebill is initialized.
void register_benchmarks(Arguments& arguments);

/// Registers `body` to be timed by the wall clock. An exception from it fails the benchmark and the program.
benchmark::internal::Benchmark* add_benchmark(const std::string& name, std::function<void(benchmark::State&)> body);

/// Times a prepared workload, and reports the FLOPs or bytes that it states as a rate.
void time_runs(benchmark::State& state, const Workload& workload);

}  // namespace weebill::bench
