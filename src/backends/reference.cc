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
  Status run(NodeRef node, const Threads& /*threads*/) override {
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

size_t broadcast_index(const graph::Shape& shape, const graph::Shape& whole, size_t position) {
  size_t index = 0;
  for (size_t depth = 0, stride = 1; depth < whole.rank;
       position /= whole.from_end(depth), stride *= shape.from_end(depth), ++depth) {
    index += position % whole.from_end(depth) % shape.from_end(depth) * stride;
  }
  return index;
}

}  // namespace weebill::backends
