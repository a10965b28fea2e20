// bench_compare: races Weebill against XNNPACK.
#include <weebill.h>

#include <cstdio>

#include "bench/compare/bars.h"
#include "bench/compare/libraries.h"
#include "bench/compare/models.h"
#include "bench/compare/operators.h"
#include "bench/compare/options.h"
#include "bench/models/layers.h"

namespace weebill::bench {
namespace {

void compare_model(const std::string& name, const Options& options) {
  const ModelPair models(name, options.threads, options.subject);
  const RaceRules rules = model_rules(options.seconds.value_or(options.threads == 1 ? 1 : 2), options.threads);
  if (options.layers) report_layers(models.ours, &models.peer, rules);
  const ModelResult result = race_models(models, rules);
  std::printf("%s, %s, %zu thread(s): %.2fx, %s; %.1f%% %s\n", name.c_str(), weebill_isa(), options.threads,
              result.ratio, result.times().c_str(), result.share * 100, result.peak_and_peer().c_str());
}

bool compare(const Options& options) {
  if (options.list) {
    for (const Case& listed : select_cases(options.filter)) std::puts(listed.name.c_str());
    return true;
  }
  start_libraries();
  for (const std::string& name : options.models) compare_model(name, options);
  bool passed = true;
  for (const std::string& section : options.sections) passed &= show_bars(section, options);
  return passed;
}

}  // namespace
}  // namespace weebill::bench

int main(int argc, char** argv) try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  return weebill::bench::compare(weebill::bench::parse_options(argc, argv)) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
