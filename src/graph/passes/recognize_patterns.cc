#include "graph/passes/passes.h"
#include "graph/patterns/patterns.h"

namespace weebill::graph {

Status recognize_patterns(Graph& graph) {
  return Editor::rewrite(graph, [](Editor& editor, NodeRef node) {
    for (const patterns::Pattern* pattern : patterns::kPatterns) WEEBILL_TRY(pattern->apply(editor, node));
    return kSuccess;
  });
}

}  // namespace weebill::graph
