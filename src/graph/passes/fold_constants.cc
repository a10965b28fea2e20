#include <algorithm>

#include "graph/passes/editor.h"
#include "graph/passes/passes.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

bool can_fold(NodeRef node) {
  // What the caller reads has to be written in each run, and a nested graph may hold state.
  bool result = !node->op->has(kSizesOutputsInRun) &&
                std::ranges::none_of(node.outputs(), [&](ValueId id) { return node.graph().values[id].is_kept(); });
  node.for_each_input([&](size_t index, ValueId) {
    result &= node->op->has(kReadsOnlyShapes) ? node.input(index).shape.is_known() : node.input(index).is_constant();
  });
  return result;
}

}  // namespace

Status fold_constants(Graph& graph) {
  for (Value& value : graph.values) {
    if (value.source == Source::kInput) value.shape = value.allowed_shape();
  }
  return Editor::rewrite(graph, [&](Editor& editor, NodeRef node) {
    if (!can_fold(node)) return node.infer();
    Owned<Step> step;
    WEEBILL_TRY(evaluate(node, {}, Threads(nullptr), step));
    for (const ValueId id : node.outputs()) graph.values[id].source = Source::kConstant;
    editor.remove(node);
    return kSuccess;
  });
}

}  // namespace weebill::graph
