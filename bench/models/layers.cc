#include "bench/models/layers.h"

#include <cstdio>
#include <map>
#include <vector>

#include "bench/support/limits.h"

namespace weebill::bench {
namespace {

std::string kind_of(const Layer& layer) {
  constexpr const char* kNames[] = {"convolution", "add", "multiply", "mean", "hard swish"};
  const char* const name = layer.groups != 1 ? "depthwise" : kNames[static_cast<size_t>(layer.kind)];
  if (layer.kind != Layer::Kind::kConvolution) return name;
  char text[64];
  std::snprintf(text, sizeof(text), "%s %ux%u/%u", name, layer.kernel, layer.kernel, layer.stride);
  return text;
}

/// Work that runs the model once and adds a lap to each layer's.
std::function<void()> timed_run(const Model* model, std::vector<Laps>& layer_laps) {
  if (model == nullptr) return {};
  return [timer = model->layer_timer(), &layer_laps] {
    const std::vector<double> seconds = timer();
    for (size_t index = 0; index < layer_laps.size(); ++index) layer_laps[index].push_back(seconds.at(index));
  };
}

struct Row {
  double flops = 0;
  double seconds = 0;
  double peer_seconds = 0;

  void add(const Row& other) {
    flops += other.flops;
    seconds += other.seconds;
    peer_seconds += other.peer_seconds;
  }

  void print(const std::string& name, double peak) const {
    std::printf("%-46s %10.1f", name.c_str(), seconds * 1e6);
    if (peer_seconds != 0) std::printf(" %10.1f %6.2fx", peer_seconds * 1e6, peer_seconds / seconds);
    if (flops != 0) std::printf(" %8.1f %5.0f%%", flops / seconds * 1e-9, flops / seconds / peak * 100);
    std::printf("\n");
  }
};

}  // namespace

std::string describe(const Layer& layer) {
  const Shape in = layer.input_shape;
  const Shape out = layer.output_shape;
  char text[160];
  std::snprintf(text, sizeof(text), " %zux%zux%zu -> %zux%zux%zu", in.height, in.width, in.channels, out.height,
                out.width, out.channels);
  return kind_of(layer) + text;
}

void report_layers(const Model& model, const Model* peer, const RaceRules& rules) {
  const ModelSpec& spec = model.spec();
  const std::vector<Layer>& layers = spec.network.layers;
  std::vector<Laps> laps(layers.size());
  std::vector<Laps> peer_laps(layers.size());
  const std::vector<Laps> whole =
      race({timed_run(&model, laps), timed_run(peer, peer_laps), peak_arithmetic(model.pool())}, rules);
  const double peak = kPeakFlops / median(whole[2]);

  std::printf("%-46s %10s%s %8s %6s of %.0f GFLOP/s\n", "Layer", "Weebill us",
              peer != nullptr ? " XNNPACK us   Ratio" : "", "GFLOP/s", "Share", peak * 1e-9);
  std::map<std::string, Row> kinds;
  Row total;
  for (size_t index = 0; index < layers.size(); ++index) {
    const Row row = {layers[index].flops() * static_cast<double>(spec.batch), median(laps[index]),
                     peer != nullptr ? median(peer_laps[index]) : 0};
    row.print(std::to_string(index) + " " + describe(layers[index]), peak);
    kinds[kind_of(layers[index])].add(row);
    total.add(row);
  }
  for (const auto& [kind, row] : kinds) row.print("every " + kind, peak);
  total.print("every layer", peak);
}

}  // namespace weebill::bench
