#include "bench/compare/models.h"

#include <cstdio>

#include "bench/models/layers.h"
#include "bench/support/limits.h"

namespace weebill::bench {
namespace {

/// In the units of difference(). Outside FP32, a rounding that differs early on changes those of every later layer.
double whole_model_tolerance(Element element) {
  if (element == Element::kFloat) return 1e-4;
  return element == Element::kHalf ? 0.1 : 32;
}

void check_results(const ModelPair& models) {
  const Element element = models.spec.element;
  // Each layer reads XNNPACK's results on both sides, so it can be held to the tolerance of a single operator.
  for (size_t index = 0; const Layer& layer : models.spec.network.layers) {
    const Tensor& output = models.ours.tensor(index + 1);
    models.ours.run_layer(index);
    const Tensor actual = output.take();
    models.peer.run_layer(index);
    check_agreement("layer " + std::to_string(index) + ", " + describe(layer) + ",", actual, output,
                    operator_tolerance(element));
    ++index;
  }
  const Tensor expected = models.peer.logits().take();
  models.ours.run();
  check_agreement("the last tensor", models.ours.logits(), expected, whole_model_tolerance(element));
}

}  // namespace

ModelPair::ModelPair(const std::string& name, size_t threads, Library subject)
    : spec(name), parameters(spec), ours(subject, spec, parameters, threads), peer(Library::kXnnpack, ours, threads) {
  check_results(*this);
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
