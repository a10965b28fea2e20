#include <algorithm>

#include "graph/passes/editor.h"
#include "graph/passes/passes.h"
#include "graph/primitives/dequantize.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

Status fold(Graph& graph, bool dequantizes) {
  // What doesn't fit the budget is left to each reshape, where the memory limit holds.
  constexpr size_t kFreeBytes = size_t{32} << 20;
  constexpr size_t kGrowth = 16;
  size_t budget = kFreeBytes;
  for (Value& value : graph.values) {
    if (value.source == Source::kInput) value.shape = value.allowed_shape();
    if (value.is_constant()) budget = add_sizes(budget, multiply_sizes(value.bytes().value(), kGrowth));
  }
  return Editor::rewrite(graph, [&](Editor& editor, NodeRef node) {
    WEEBILL_TRY(node.infer());
    bool is_folded = false;
    if (dequantizes || !node.is(kDequantize))
      WEEBILL_TRY(try_to_fold(node, graph.folding_budget != nullptr ? *graph.folding_budget : budget, is_folded));
    if (is_folded) editor.remove(node);
    return kSuccess;
  });
}

}  // namespace

Status fold_constants(Graph& graph) { return fold(graph, true); }
Status fold_unquantized_constants(Graph& graph) { return fold(graph, false); }

}  // namespace weebill::graph
