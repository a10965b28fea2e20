#include "backends/reference.h"

#include "backends/reference/formula.h"
#include "model/catalog.h"

namespace weebill::backends {

namespace {

using graph::NodeRef;
using reference::Call;
using Formula = void (*)(Call& node);

template <const auto&... kOps>
Formula find_formula(NodeRef node, OpList<kOps...> /*ops*/) {
  static constexpr std::pair<const graph::Op*, Formula> kFormulas[] = {{&kOps, reference::formula<kOps>}...};
  for (const auto& [op, formula] : kFormulas) {
    if (node->op == op) return formula;
  }
  return nullptr;
}

bool nests_state(NodeRef node) {
  for (const uint32_t index : attribute_list(node).graphs) {
    graph::Graph& nested = *node.graph().nested[index];
    if (std::ranges::count(nested.values, graph::Source::kState, &graph::Value::source) != 0) return true;
    for (size_t inner = 0; inner < nested.nodes.size(); ++inner) {
      if (nests_state(nested[inner])) return true;
    }
  }
  return false;
}

class FormulaStep final : public graph::Step {
  Status create(NodeRef /*node*/, const graph::Settings& settings) override {
    settings_ = settings;
    return kSuccess;
  }

  Status run(graph::ShapedNode node, const Threads& /*threads*/) override {
    return catching([&] {
      Call call(node, settings_, Element::kFloat);
      find_formula(node, CatalogOps())(call);
      return kSuccess;
    });
  }

  const char* kernel() const override { return "plain loops"; }

  graph::Settings settings_;
};

}  // namespace

const char* reference_obstacle(NodeRef node) {
  if (find_formula(node, CatalogOps()) == nullptr) return "its op has no reference formula";
  return !node.graph().nested.empty() && nests_state(node) ? "its nested graph keeps state from run to run" : nullptr;
}

graph::Lowering reference_lowering(NodeRef node) {
  return reference_obstacle(node) == nullptr ? graph::lower_to<FormulaStep> : nullptr;
}

std::vector<double> evaluate_reference(NodeRef node, const graph::Settings& settings, Element precision) {
  if (!node.has(graph::kSizesOutputsInRun)) {
    require(node.infer());
    for (size_t index = 0; index < node->output_count; ++index) require(node.output(index).allocate());
    if (has_empty_outputs(node)) return {};
  }
  Call call(node, settings, precision);
  find_formula(node, CatalogOps())(call);
  return std::move(call.bounds);
}

}  // namespace weebill::backends
