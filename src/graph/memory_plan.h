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
  /// The runtime sets this where all there is to do is to run it.
  Step* plain_step = nullptr;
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
  /// Whether some step writes its rows apart, until its next reshape.
  bool spreads_outputs = false;

  /// For the current shapes. Values within a fused block get the address of its scratch. `steps` has each node's
  /// reshaped step, or is empty to keep all parts outside their concatenations.
  [[nodiscard]] Status make(Graph& graph, std::span<ExecutionUnit> units, std::span<const Owned<Step>> steps);

  /// Whether it is still right for a node whose operands have other shapes, and wastes little.
  bool suits(NodeRef node) const;

  /// What the plan took for granted about a value.
  struct Room {
    /// Of its own piece of the arena, or 0.
    size_t bytes = 0;
    /// The input that it overwrites.
    ValueId overwritten = kNoValue;
    /// Whether its place follows from exact sizes.
    bool is_rigid = false;
    bool is_view = false;
  };
  Array<Room> rooms;
};

}  // namespace weebill::graph
