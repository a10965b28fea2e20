#pragma once

#include <cstddef>
#include <span>

#include "base/arithmetic.h"
#include "graph/step.h"

namespace weebill::graph {

/// What a run does at one time: a node, or the nodes of a fused block.
struct ExecutionUnit {
  Range nodes;
  size_t scratch_bytes = 0;

  // The plan fills in these.
  size_t scratch_offset = 0;
  /// Whether it is a view whose output was given its input's place, which leaves nothing to do.
  bool is_free = false;
};

/// Where the values lie that nodes write with Timing::kRun. Values whose lives don't overlap share memory, elementwise
/// ops work in place, and views and some parts of concatenations take no place of their own.
struct MemoryPlan {
  struct Place {
    /// The value whose memory it uses, which may be itself, or kNoValue for the arena.
    ValueId host;
    size_t offset;
  };

  /// One for each value.
  Array<Place> places;
  size_t arena_bytes = 0;

  /// For the current shapes. Values within a fused block get the address of its scratch. `steps` has each node's
  /// reshaped step, or is empty to keep all parts outside their concatenations.
  [[nodiscard]] Status make(Graph& graph, std::span<ExecutionUnit> units, std::span<const Owned<Step>> steps);
};

}  // namespace weebill::graph
