#include "quantize/watchers.h"

#include "backends/excerpt.h"
#include "backends/reals.h"
#include "model/refusal.h"

namespace weebill::quantize {

using graph::NodeRef;
using graph::ValueId;

Status Calibrator::observe(NodeRef node, std::span<const ValueId> ids) {
  if (!runtime_.has(node)) return kSuccess;
  return catching([&] {
    for (const ValueId id : ids) {
      if (id >= statistics.size() || std::exchange(last_seen_[id], samples_) == samples_) continue;
      const graph::Value& value = runtime_.value(id);
      if (value.type == graph::Type{Element::kFloat} && !value.is_constant())
        statistics[id].add(value, keeps_histograms_);
    }
    return kSuccess;
  });
}

void ErrorMeter::scale(ValueId id, std::vector<double>& reals, int power) const {
  const auto found = rewrite_.gains.find(id);
  for (size_t index = 0; found != rewrite_.gains.end() && index < reals.size(); ++index) {
    const double gain = found->second[index % found->second.size()];
    reals[index] *= power < 0 ? 1 / gain : gain;
  }
}

Status ErrorMeter::before(NodeRef node) {
  if (!is_layer(node)) return kSuccess;
  return catching([&] {
    backends::Excerpt excerpt;
    excerpt.add(quantized_[rewrite_.layers.at(node.outputs()[0])]);
    const NodeRef layer = excerpt.graph[0];
    for (size_t input = 0; input < node->input_count; ++input) {
      if (!node.has_input(input) || layer.input(input).is_constant()) continue;
      std::vector<double> reals = backends::read_reals(node.input(input));
      scale(node.inputs()[input], reals, 1);
      layer.input(input).shape = node.input(input).shape;
      WEEBILL_TRY(layer.input(input).allocate());
      backends::write_reals(reals, layer.input(input));
    }
    Owned<graph::Step> step;
    WEEBILL_TRY(evaluate(layer, {}, Threads(nullptr), step));
    result_ = backends::read_reals(layer.output());
    scale(node.outputs()[0], result_, -1);
    return kSuccess;
  });
}

Status ErrorMeter::after(NodeRef node) {
  if (!is_layer(node)) return kSuccess;
  return catching([&] {
    Error& error = errors[rewrite_.layers.at(node.outputs()[0])];
    const graph::Clamp range = rewrite_.borrowed_ranges.contains(node.outputs()[0])
                                   ? rewrite_.borrowed_ranges.at(node.outputs()[0])
                                   : graph::Clamp();
    for (size_t index = 0; const double unclamped : backends::read_reals(node.output())) {
      const double exact = std::clamp<double>(unclamped, range.min, range.max);
      error.signal += exact * exact;
      error.noise += std::pow(result_[index++] - exact, 2);
    }
    return kSuccess;
  });
}

}  // namespace weebill::quantize
