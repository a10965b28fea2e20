#include "graph/step.h"

#include <algorithm>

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

Status create_step(NodeRef node, const Settings& settings, Owned<Step>& step) {
  const auto choose = settings.choose_lowering != nullptr ? settings.choose_lowering : settings.choose_shortcut;
  const Lowering chosen = choose == nullptr ? nullptr : choose(node);
  Owned<Step> created = chosen != nullptr ? chosen() : node->op->lower();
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
  if (!node->op->has(kSizesOutputsInRun)) {
    WEEBILL_TRY(node.infer());
    for (const ValueId id : node.outputs()) WEEBILL_TRY(node.graph().values[id].allocate());
  }
  return compute(node, settings, threads, step);
}

Status compute(NodeRef node, const Settings& settings, const Threads& threads, Owned<Step>& step) {
  if (!node->op->has(kSizesOutputsInRun) && has_empty_outputs(node)) return kSuccess;
  if (step == nullptr || waits_for_weights(node)) WEEBILL_TRY(create_step(node, settings.without_cache(), step));
  WEEBILL_TRY(step->reshape(ShapedNode(node)));
  WEEBILL_TRY(step->setup(ShapedNode(node)));
  return step->run(ShapedNode(node), threads);
}

Status try_to_fold(NodeRef node, size_t& budget, bool& is_folded) {
  if (!can_fold(node)) return kSuccess;
  if (node->op->has(kIsView)) {
    node.output().data = node.input().data;
    node.output().storage = node.input().storage;
  } else {
    size_t bytes = 0;
    for (size_t index = 0; index < node->output_count; ++index)
      bytes = add_sizes(bytes, node.output(index).bytes().value());
    if (bytes > budget) return kSuccess;
    budget -= bytes;
    Owned<Step> step;
    WEEBILL_TRY(evaluate(node, {}, Threads(nullptr), step));
  }
  for (size_t index = 0; index < node->output_count; ++index) node.output(index).source = Source::kConstant;
  is_folded = true;
  return kSuccess;
}

}  // namespace weebill::graph
