// bench_models: times whole models in Weebill alone. Each --model=NAME replaces the usual ones (spec.h and
// transformer.h have the names), and --layers first prints each MobileNet layer's GFLOP/s and share of the peak.
#include <cstdio>

#include "bench/models/layers.h"
#include "bench/models/model.h"
#include "bench/models/transformer.h"
#include "bench/support/benchmark_main.h"
#include "bench/support/limits.h"

namespace weebill::bench {
namespace {

void time_model(benchmark::State& state, const ModelSpec& spec, size_t threads) {
  const Parameters parameters(spec);
  const Model model(Library::kWeebill, spec, parameters, threads);
  const double peak = kPeakFlops / median(race({peak_arithmetic(model.pool())}, {.seconds = 0.05})[0]);
  model.run();
  const double start = now();
  while (state.KeepRunning()) model.run();
  const double rate = spec.flops() * static_cast<double>(state.iterations()) / (now() - start);
  char label[80];
  std::snprintf(label, sizeof(label), "%.0f GFLOP/s, %.0f%% of the FP32 peak", rate * 1e-9, rate / peak * 100);
  state.SetLabel(label);
}

}  // namespace

void register_benchmarks(Arguments& arguments) {
  std::vector<std::string> names = arguments.take("--model=");
  if (names.empty()) {
    for (const std::string network : {"v1/", "v2/", "v3/"}) {
      for (const char* type : {"f32", "f16", "qc8", "qu8"}) {
        names.push_back(network + type);
        names.push_back(network + type + "/graph");
      }
    }
    for (const std::string work : {"layer/", "decode/"})
      names.insert(names.end(), {work + "f32", work + "qc8w", work + "qb4w"});
  }
  const bool layers = arguments.take_flag("--layers");
  const size_t threads = arguments.threads;
  for (const std::string& name : names) {
    if (const std::optional<TransformerSpec> transformer = TransformerSpec::named(name)) {
      add_benchmark("transformer_" + name, [=](benchmark::State& state) {
        time_runs(state, Transformer(*transformer, threads).workload());
      })->Unit(benchmark::kMillisecond);
      continue;
    }
    const ModelSpec spec(name);
    if (layers) {
      const Parameters parameters(spec);
      std::printf("mobilenet_%s\n", name.c_str());
      report_layers({Library::kWeebill, spec, parameters, threads}, nullptr, model_rules(1, threads));
    }
    add_benchmark("mobilenet_" + name, [=](benchmark::State& state) {
      time_model(state, spec, threads);
    })->Unit(benchmark::kMillisecond);
  }
}

}  // namespace weebill::bench
