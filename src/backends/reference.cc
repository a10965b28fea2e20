#include "backends/reference.h"

#include <new>

#include "backends/reals.h"

namespace weebill::backends {

namespace {

using graph::NodeRef;

Formula find_formula(NodeRef node) {
  const Formula layer = find_layer_formula(node);
  return layer != nullptr ? layer : find_elementwise_formula(node);
}

class FormulaStep final : public graph::Step {
  Status run(graph::ShapedNode node, const Threads& /*threads*/) override {
    try {
      write_reals(find_formula(node)(node), node.output(), node->clamp);
      return kSuccess;
    } catch (const std::bad_alloc&) {
      return fail(xnn_status_out_of_memory, "could not allocate memory for the reference backend");
    }
  }

  const char* kernel() const override { return "plain loops"; }
};

}  // namespace

graph::Lowering reference_lowering(NodeRef node) {
  return find_formula(node) != nullptr ? graph::lower_to<FormulaStep> : find_move(node);
}

}  // namespace weebill::backends
