#include "graph/primitives/gates.h"

#include "dispatch/families.h"
#include "graph/primitives/support/checks.h"
#include "graph/step.h"
#include "microkernels/elementwise/gates.h"

namespace weebill::graph {
namespace {

using Formula = GateAttributes::Formula;

Status check(NodeRef node) {
  const size_t wanted = node.attributes<GateAttributes>().formula == Formula::kGru ? 3 : 2;
  if (node->input_count != wanted || !node.has_input(wanted - 1))
    return invalid("its formula takes %zu inputs", wanted);
  return require_one_type(node, {Element::kFloat});
}

Status infer(RankedNode node) {
  Shape shape = node.input().shape;
  if (shape.rank == 0) return invalid("its state is a scalar");
  node.output().shape = shape;
  size_t& width = shape[shape.rank - 1];
  width = multiply_sizes(width, node.attributes<GateAttributes>().parts());
  for (size_t index = 1; index < node->input_count; ++index)
    WEEBILL_TRY(require_shape("a tensor of sums", node.input(index).shape, shape));
  return kSuccess;
}

class GateStep final : public Step {
  Status run(ShapedNode node, const Threads& threads) override {
    const auto& a = node.attributes<GateAttributes>();
    const GateKernel formula = a.formula == Formula::kLstmMemory   ? kernels_.lstm_memory
                               : a.formula == Formula::kLstmOutput ? kernels_.lstm_output
                                                                   : kernels_.gru;
    OutputStage stage{};
    stage.min = node->clamp.min;
    stage.max = node->clamp.max;
    const Shape& shape = node.output().shape;
    const size_t units = shape.from_end(0);
    threads.for_ranges(shape.product(0, shape.rank - 1), 3 * units, [&](Range rows) {
      for (size_t first = rows.begin * units; first < rows.end * units; first += units) {
        const float* gates[6];
        for (size_t index = 0; index < 3 * (node->input_count - 1); ++index)
          gates[index] = at<float>(node.input(1 + index / 3).data) + first * a.parts() + a.places[index % 3] * units;
        formula(units, gates, at<float>(node.input().data) + first, stage, at<float>(node.output().data) + first);
      }
    });
    return kSuccess;
  }

  const GateKernels& kernels_ = families::kGates.best();
};

}  // namespace

constinit decltype(kGates) kGates({
    .inputs = {kData, kData, kOptional},
    .traits = kClamps,
    .check = check,
    .infer = infer,
    .lower = lower_to<GateStep>,
});

}  // namespace weebill::graph
