#include "graph/passes/passes.h"
#include "graph/schedule.h"

namespace weebill::graph {

Status optimize_model(Graph& graph) {
  for (const Shared<Graph>& nested : graph.nested) WEEBILL_TRY(optimize_model(*nested));
  for (Status (*const pass)(Graph&) : {schedule,
                                       drop_dead_nodes,
                                       fold_unquantized_constants,
                                       resolve_shapes,
                                       drop_dead_nodes,
                                       recognize_shuffles,
                                       move_permutes,
                                       cancel_permutes,
                                       drop_dead_nodes,
                                       fold_unquantized_constants,
                                       merge_siblings,
                                       merge_reshapes,
                                       drop_dead_nodes,
                                       recognize_patterns,
                                       drop_dead_nodes,
                                       fuse_activations,
                                       fuse_quantized,
                                       drop_dead_nodes,
                                       fold_attention_moves,
                                       keep_weights_narrow}) {
    WEEBILL_TRY(pass(graph));
  }
  return optimize(graph, false);
}

}  // namespace weebill::graph
