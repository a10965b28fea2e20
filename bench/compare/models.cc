#include "bench/compare/models.h"

#include <cstdio>

#include "bench/models/agreement.h"
#include "bench/support/limits.h"

namespace weebill::bench {

ModelPair::ModelPair(const std::string& name, size_t threads, Library subject)
    : spec(name), parameters(spec), ours(subject, spec, parameters, threads), peer(Library::kXnnpack, ours, threads) {
  check_results(ours, peer);
}

std::string ModelResult::peak_and_peer() const {
  char text[80];
  std::snprintf(text, sizeof(text), "of %.0f GFLOP/s, beside %.1f%%", peak * 1e-9, peer_share * 100);
  return text;
}

std::string describe_times(double seconds, double peer_seconds) {
  char text[80];
  std::snprintf(text, sizeof(text), "%.3f ms beside %.3f", seconds * 1e3, peer_seconds * 1e3);
  return text;
}

ModelResult race_models(const ModelPair& models, const RaceRules& rules) {
  const std::vector<Laps> laps =
      race({[&] { models.ours.run(); }, [&] { models.peer.run(); }, peak_arithmetic(models.ours.pool())}, rules);
  const double peak_runs = models.spec.flops() / kPeakFlops;
  return {.seconds = median(laps[0]),
          .peer_seconds = median(laps[1]),
          .ratio = speedup(laps[0], laps[1]),
          .peak = kPeakFlops / median(laps[2]),
          .share = speedup(laps[0], laps[2]) * peak_runs,
          .peer_share = speedup(laps[1], laps[2]) * peak_runs};
}

}  // namespace weebill::bench
