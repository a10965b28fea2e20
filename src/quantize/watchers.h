// What the quantizer learns by watching the FP32 model run.
#pragma once

#include <map>
#include <vector>

#include "graph/runtime.h"
#include "quantize/rewrite.h"

namespace weebill::quantize {

/// Gathers the statistics of a runtime's FP32 tensors. Those of nested graphs stay FP32, and need none.
class Calibrator final : public graph::Watcher {
 public:
  Calibrator(const graph::Runtime& runtime, size_t values, bool keeps_histograms)
      : statistics(values), runtime_(runtime), keeps_histograms_(keeps_histograms), last_seen_(values) {}

  void start_sample() { ++samples_; }
  Status before(graph::NodeRef node) override { return observe(node, node.inputs()); }
  Status after(graph::NodeRef node) override { return observe(node, node.outputs()); }

  std::vector<Statistics> statistics;

 private:
  Status observe(graph::NodeRef node, std::span<const graph::ValueId> ids);

  const graph::Runtime& runtime_;
  bool keeps_histograms_;
  uint64_t samples_ = 0;
  std::vector<uint64_t> last_seen_;
};

/// Runs each integer layer on the inputs of its FP32 form, so that the error it finds is the layer's own.
class ErrorMeter final : public graph::Watcher {
 public:
  struct Error {
    double signal = 0;
    double noise = 0;
  };

  ErrorMeter(const graph::Runtime& runtime, graph::Graph& quantized, const Rewrite& rewrite)
      : runtime_(runtime), quantized_(quantized), rewrite_(rewrite) {}

  Status before(graph::NodeRef node) override;
  Status after(graph::NodeRef node) override;

  /// Sums of squares, by the layer's index in the quantized graph.
  std::map<size_t, Error> errors;

 private:
  bool is_layer(graph::NodeRef node) const { return runtime_.has(node) && rewrite_.layers.contains(node.outputs()[0]); }
  void scale(graph::ValueId id, std::vector<double>& reals, int power) const;

  const graph::Runtime& runtime_;
  graph::Graph& quantized_;
  const Rewrite& rewrite_;
  std::vector<double> result_;
};

}  // namespace weebill::quantize
