#include "bench/models/agreement.h"

#include <string>

#include "bench/models/layers.h"

namespace weebill::bench {
namespace {

/// In the units of difference(). Outside FP32, a rounding that differs early on changes those of every later layer.
double whole_model_tolerance(Element element) {
  if (element == Element::kFloat) return 1e-4;
  return element == Element::kHalf ? 0.1 : 32;
}

}  // namespace

void check_results(const Model& ours, const Model& peer) {
  const Element element = ours.spec().element;
  // Each layer reads XNNPACK's results on both sides, so it can be held to the tolerance of a single operator.
  for (size_t index = 0; const Layer& layer : ours.spec().network.layers) {
    if (ours.spec().is_graph) break;
    const Tensor& output = ours.tensor(index + 1);
    ours.run_layer(index);
    const Tensor actual = output.take();
    peer.run_layer(index);
    check_agreement("layer " + std::to_string(index) + ", " + describe(layer) + ",", actual, output,
                    operator_tolerance(element));
    ++index;
  }
  if (peer.spec().is_graph) peer.run();
  const Tensor expected = peer.logits().take();
  ours.run();
  check_agreement("the last tensor", ours.logits(), expected, whole_model_tolerance(element));
}

}  // namespace weebill::bench
