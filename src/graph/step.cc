#include "graph/step.h"

#include <algorithm>

namespace weebill::graph {

Status create_step(NodeRef node, const Settings& settings, Owned<Step>& step) {
  Owned<Step> created = node->op->lower();
  if (created == nullptr) return xnn_status_out_of_memory;
  WEEBILL_TRY(created->create(node, settings));
  step = std::move(created);
  return kSuccess;
}

bool has_empty_outputs(NodeRef node) {
  return std::ranges::all_of(node.outputs(), [&](ValueId id) { return node.graph().values[id].shape.elements() == 0; });
}

bool packs_constants(NodeRef node) {
  bool result = true;
  node.for_each_input(
      [&](size_t index, ValueId) { result &= !node->op->packs(index) || node.input(index).is_constant(); });
  return result;
}

Status evaluate(NodeRef node, const Settings& settings, const Threads& threads, Owned<Step>& step) {
  const bool has_rule = !node->op->has(kSizesOutputsInRun);
  if (has_rule) {
    WEEBILL_TRY(node.infer());
    for (const ValueId id : node.outputs()) WEEBILL_TRY(node.graph().values[id].allocate());
    if (has_empty_outputs(node)) return kSuccess;
  }
  if (step == nullptr || waits_for_weights(node)) {
    Settings without_cache = settings;
    without_cache.cache = nullptr;
    WEEBILL_TRY(create_step(node, without_cache, step));
  }
  WEEBILL_TRY(step->reshape(node));
  WEEBILL_TRY(step->setup(node));
  return step->run(node, threads);
}

}  // namespace weebill::graph
