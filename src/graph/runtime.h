#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "graph/fused_block.h"
#include "graph/memory_plan.h"
#include "graph/step.h"
#include "graph/tensor_pool.h"
#include "graph/workspace.h"

namespace weebill::graph {

/// A graph, ready to run on one thread at a time. Values keep the ids that they had in the graph it was made from.
///
/// New input shapes need reshape(), and that or new addresses need setup(), before invoke().
class Runtime {
 public:
  /// It keeps an optimized copy of `graph`. Without a `workspace`, it makes its own.
  [[nodiscard]] Status create(const Graph& graph, const Settings& settings, Shared<Workspace> workspace = {});
  /// Starts again from `graph`, with the same settings and state, and so frees all that earlier runs needed. No other
  /// runtime may share the workspace. After a failure, only this may be tried before the next reshape().
  [[nodiscard]] Status renew(const Graph& graph);

  /// Refuses a value that is neither an input nor an output.
  [[nodiscard]] Status require_external(ValueId id) const;
  /// For those that pass. An output with Timing::kDataDependent is not bound, and stays in the runtime's memory.
  [[nodiscard]] Status set_shape(ValueId id, const Shape& shape);
  void bind(ValueId id, void* data);
  const Value& value(ValueId id) const { return graph_.values[id]; }

  /// Works only on the nodes that a changed shape reaches, and keeps the plan of memory while that suits them.
  [[nodiscard]] Status reshape();
  [[nodiscard]] Status setup();
  /// Allocates only for shapes that depend on data.
  [[nodiscard]] Status invoke();
  /// invoke() inside another runtime's run.
  [[nodiscard]] Status invoke(const Threads& threads);

  /// Whether the node is its own, and not a nested runtime's.
  bool has(NodeRef node) const { return &node.graph() == &graph_; }
  /// For looking at its nodes.
  NodeRef node(size_t index) { return graph_[index]; }
  const char* kernel(size_t index) const;
  /// With the shapes of the last run.
  double multiply_adds(size_t index);
  /// The nodes that are left after the passes.
  std::span<const Node> nodes() const { return graph_.nodes; }
  /// How long each of them took in the last run. It is empty unless the settings ask for profiling.
  std::span<const uint64_t> nanoseconds() const { return nanoseconds_; }
  const Settings& settings() const { return settings_; }
  size_t arena_bytes() const { return plan_.arena_bytes; }

 private:
  enum class State : uint8_t { kNeedsReshape, kNeedsSetup, kReady };

  Status lower();
  Status reshape_node(size_t index);
  Status settle(NodeRef node, Owned<Step>& step);
  Status replan();
  Status plan_units();
  Status reserve_state();
  Status require_bound(NodeRef node) const;
  inline void fetch(const ExecutionUnit& unit);
  Status run_unit(const ExecutionUnit& unit, const FusedBlock* block, const Threads& threads);
  Status run_data_dependent(size_t index, const Threads& threads);
  Status save_state();
  void report_memory(CheckedSize bytes) const;

  Graph graph_;
  Settings settings_;
  Shared<Workspace> workspace_;
  Buffer scratch_;
  /// One for each node.
  Array<Owned<Step>> steps_;
  Array<uint64_t> nanoseconds_;
  /// For each value: whether its shape, or contents that follow from shapes, have changed since the last reshape, and
  /// whether it has been bound since the last setup. For each node: whether it has been reshaped since then.
  Array<bool> has_changed_;
  Array<bool> has_moved_;
  Array<bool> needs_setup_;
  /// These overrule them, at first and after a failure.
  bool reshapes_all_ = true;
  bool sets_up_all_ = true;
  /// The state values in order, and the values that are saved to them.
  Array<ValueId> states_;
  Array<ValueId> saved_;

  Array<ExecutionUnit> units_;
  /// One for each unit of several nodes.
  Array<FusedBlock> blocks_;
  MemoryPlan plan_;
  TensorPool pool_;
  /// What the tensors take: those that follow from shapes, all after a reshape, and with those that a run has so far
  /// given storage of their own.
  CheckedSize settled_bytes_ = 0;
  CheckedSize planned_bytes_ = 0;
  CheckedSize used_bytes_ = 0;
  /// Whether the plan has work enough for one, and whether the last run had.
  bool plans_parallel_region_ = false;
  bool wants_parallel_region_ = false;
  size_t workspace_generation_ = 0;
  State state_ = State::kNeedsReshape;
};

}  // namespace weebill::graph
