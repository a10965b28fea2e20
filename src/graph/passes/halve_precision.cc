#include "graph/passes/passes.h"
#include "graph/primitives/support/gemm_operands.h"
#include "graph/primitives/unary.h"
#include "graph/schedule.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

/// Gives each FP32 value that a node touches an FP16 twin, and converts between them where the graph meets its caller.
class Halver {
 public:
  explicit Halver(Graph& graph) : graph_(graph) {}

  Status run() {
    WEEBILL_TRY(twins_.assign(graph_.values.size(), kNoValue));
    for (size_t index = 0, count = graph_.nodes.size(); index < count; ++index) {
      const Status status = halve(index);  // It may move the nodes.
      WEEBILL_TRY(graph_[index].named(status));
    }
    return sort_nodes(graph_);
  }

 private:
  Status halve(size_t index) {
    const Node node = graph_.nodes[index];
    // Nodes with weights round FP32 ones as they pack them.
    const bool keeps_weights = has_weights(graph_[index]) && packs_constants(graph_[index]);
    for (size_t operand = 0; operand < node.input_count + node.output_count; ++operand) {
      const ValueId id = graph_[index].operands()[operand];
      if (id == kNoValue || graph_.values[id].type.element != Element::kFloat) continue;
      if (operand < node.input_count && keeps_weights && node.op->packs(operand)) continue;
      if (twins_[id] == kNoValue) WEEBILL_TRY(add_twin(id));
      graph_[index].operands()[operand] = twins_[id];
    }
    if (graph_[index].check() == kSuccess) return kSuccess;
    return fail(xnn_status_unsupported_parameter, "FP16 is forced, and this node has no such form");
  }

  Status add_twin(ValueId id) {
    WEEBILL_TRY(graph_.add_value({{Element::kHalf}, graph_.values[id].shape}, twins_[id]));
    const UnaryAttributes convert{xnn_unary_convert, {}};
    if (graph_.values[id].source != Source::kNode) return graph_.add_node(kUnary, convert, {id}, {twins_[id]});
    return graph_.values[id].is_kept() ? graph_.add_node(kUnary, convert, {twins_[id]}, {id}) : kSuccess;
  }

  Graph& graph_;
  Array<ValueId> twins_;
};

}  // namespace

Status halve_precision(Graph& graph) { return Halver(graph).run(); }

}  // namespace weebill::graph
