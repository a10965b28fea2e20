#include "graph/memory_plan.h"

#include "graph/arena.h"
#include "graph/primitives/concatenate.h"
#include "graph/primitives/expand.h"

namespace weebill::graph {
namespace {

class Planner {
 public:
  Planner(Graph& graph, MemoryPlan& plan) : graph_(graph), plan_(plan) {}

  Status run(std::span<ExecutionUnit> units, std::span<const Owned<Step>> steps) {
    WEEBILL_TRY(lives_.resize(graph_.values.size()));
    WEEBILL_TRY(plan_.places.resize(graph_.values.size()));
    WEEBILL_TRY(plan_.rooms.resize(graph_.values.size()));
    plan_.spreads_outputs = false;
    for (ValueId id = 0; id < lives_.size(); ++id) {
      lives_[id] = {.root = id, .old_bytes = std::exchange(plan_.rooms[id], {}).bytes};
      plan_.places[id] = {id, 0};
    }
    for (size_t time = 0; time < units.size(); ++time) trace(units[time], time);
    for (const ExecutionUnit& unit : units) {
      if (!steps.empty() && graph_[unit.nodes.begin].is(kConcatenate)) nest_parts(graph_[unit.nodes.begin], steps);
    }
    for (size_t time = 0; time < units.size(); ++time) WEEBILL_TRY(place(units[time], time));
    for (ValueId id = 0; id < lives_.size(); ++id) plan_.places[id] = plan_.places[lives_[id].root];
    plan_.arena_bytes = arena_.bytes();
    return kSuccess;
  }

 private:
  static constexpr size_t kForever = SIZE_MAX;
  static constexpr uint32_t kNoNode = UINT32_MAX;

  struct Life {
    /// The value that it is a view of, or itself. The rest describes roots.
    ValueId root;
    size_t old_bytes = 0;
    Arena::Piece piece = 0;
    size_t last_use = 0;
    uint32_t reads = 0;
    /// The node that writes it in a unit of its own, or kNoNode.
    uint32_t writer = kNoNode;
    /// The concatenation that it lies in, or kNoValue, and where.
    ValueId whole = kNoValue;
    size_t offset = 0;
    bool has_parts = false;
    bool wants_arena = false;
    bool holds_piece = false;
  };

  Life& life(ValueId id) { return lives_[lives_[id].root]; }

  /// Finds the views, and how long each root lives.
  void trace(ExecutionUnit& unit, size_t time) {
    const NodeRef node = graph_[unit.nodes.end - 1];
    const bool is_view =
        node->op->has(kIsView) || (node.is(kExpand) && node.input().shape.elements() == node.output().shape.elements());
    unit.is_free = is_view && node.output().timing == Timing::kRun && make_view(node);
    for (size_t index = unit.nodes.begin; index < unit.nodes.end; ++index) {
      graph_[index].for_each_input([&](size_t, ValueId id) {
        life(id).last_use = greater(life(id).last_use, time);
        life(id).reads += unit.is_free ? 0 : 1;
      });
    }
    for (const ValueId id : node.outputs()) {
      const Value& value = graph_.values[id];
      if (!unit.is_free) lives_[id].wants_arena = value.timing == Timing::kRun && !value.is_output;
      plan_.rooms[id].is_rigid = unit.nodes.size() > 1 || (unit.is_free && node.is(kExpand));
      plan_.rooms[id].is_view = unit.is_free;
      if (unit.nodes.size() == 1) lives_[id].writer = static_cast<uint32_t>(unit.nodes.begin);
      life(id).last_use = value.saved_to != kNoValue ? kForever : greater(life(id).last_use, time);
    }
  }

  bool make_view(NodeRef node) {
    const ValueId root = lives_[node.inputs()[0]].root;
    const ValueId view = node.outputs()[0];
    // Saving one piece of state must not change what is saved to the next.
    if (node.output().saved_to != kNoValue && graph_.values[root].source == Source::kState) return false;
    if (!node.output().is_output) {
      lives_[view].root = root;
      return true;
    }
    if (!lives_[root].wants_arena) return false;
    lives_[root].wants_arena = false;
    plan_.places[root].host = view;
    return true;
  }

  /// Has the parts that nothing else needs written into the whole. A whole with such parts is itself no part.
  void nest_parts(NodeRef node, std::span<const Owned<Step>> steps) {
    const ValueId whole = node.outputs()[0];
    if (!lives_[whole].wants_arena) return;
    const Shape& shape = node.output().shape.settled();
    size_t axis = 0;
    if (resolve_axis(node.attributes<AxisAttributes>().axis, shape.rank, axis) != kSuccess) return;
    size_t offset = 0;
    node.for_each_input([&](size_t input, ValueId id) {
      Life& part = life(id);
      const RankedValue value(node.input(input));
      const auto can_spread = [&] {
        return axis + 1 == shape.rank && part.root == id && part.writer != kNoNode &&
               steps[part.writer]->spread_output(shape[axis]);
      };
      if (part.wants_arena && part.reads == 1 && part.last_use != kForever && !part.has_parts &&
          graph_.values[part.root].type.is_movable() && value.shape.elements() != 0 &&
          (shape.product(0, axis) == 1 || can_spread())) {
        part.whole = whole;
        part.offset = offset;
        lives_[whole].has_parts = plan_.rooms[whole].is_rigid = true;
        plan_.spreads_outputs |= shape.product(0, axis) != 1;
      }
      offset += value.shape.product(axis, shape.rank) * value.type.bytes();
    });
  }

  Status place(ExecutionUnit& unit, size_t time) {
    const NodeRef last = graph_[unit.nodes.end - 1];
    for (const ValueId id : last.outputs()) {
      if (!lives_[id].wants_arena) continue;
      // A whole gets its piece when its first part is written.
      const ValueId holder = lives_[id].whole == kNoValue ? id : lives_[id].whole;
      if (!std::exchange(lives_[holder].holds_piece, true) &&
          (unit.nodes.size() > 1 || holder != id || !take_over_input(last, id, time))) {
        const CheckedSize bytes = capacity_for(holder);
        WEEBILL_TRY(arena_.take(bytes, lives_[holder].piece));
        plan_.rooms[holder].bytes = bytes.value();
      }
      plan_.places[id] = {kNoValue, arena_.offset(lives_[holder].piece) + lives_[id].offset};
    }
    if (unit.nodes.size() > 1) {
      Arena::Piece scratch = 0;
      WEEBILL_TRY(arena_.take(unit.scratch_bytes, scratch));
      unit.scratch_offset = arena_.offset(scratch);
      arena_.release(scratch);
    }
    const auto release_if_done = [&](size_t, ValueId id) {
      if (life(id).last_use == time && std::exchange(life(id).holds_piece, false)) arena_.release(life(id).piece);
    };
    for (size_t index = unit.nodes.begin; index < unit.nodes.end; ++index) {
      graph_[index].for_each_input(release_if_done);
      for (const ValueId id : graph_[index].outputs()) {
        if (index + 1 < unit.nodes.end) plan_.places[id] = {kNoValue, unit.scratch_offset};
        release_if_done(0, id);
      }
    }
    return kSuccess;
  }

  /// A value that grows a little at a time, as with each token, gets room to go on.
  CheckedSize capacity_for(ValueId id) const {
    const size_t bytes = graph_.values[id].bytes().value();
    const size_t old = lives_[id].old_bytes;
    if (bytes <= old) return old - bytes <= bytes / 4 ? old : bytes;
    return CheckedSize(bytes) + (bytes - old <= old / 8 ? bytes / 4 : 0);
  }

  bool take_over_input(NodeRef node, ValueId output, size_t time) {
    if (!node->op->has(kWorksInPlace)) return false;
    const std::span<ValueId> inputs = node.inputs();
    const auto spare = std::ranges::find_if(inputs, [&](ValueId id) {
      const Value& input = graph_.values[id];
      return life(id).holds_piece && life(id).last_use == time && input.type.bits() == node.output().type.bits() &&
             input.shape.elements() == node.output().shape.elements();
    });
    if (spare == inputs.end()) return false;
    life(*spare).holds_piece = false;
    lives_[output].piece = life(*spare).piece;
    plan_.rooms[output].overwritten = *spare;
    plan_.rooms[output].bytes = plan_.rooms[lives_[*spare].root].bytes;
    return true;
  }

  Graph& graph_;
  MemoryPlan& plan_;
  Array<Life> lives_;
  Arena arena_;
};

}  // namespace

Status MemoryPlan::make(Graph& graph, std::span<ExecutionUnit> units, std::span<const Owned<Step>> steps) {
  return Planner(graph, *this).run(units, steps);
}

bool MemoryPlan::suits(NodeRef node) const {
  constexpr size_t kHarmlessWaste = 4096;
  return !node->joins_next && std::ranges::all_of(node.outputs(), [&](ValueId id) {
    const auto [room, overwritten, is_rigid, is_view] = rooms[id];
    const Array<Value>& values = node.graph().values;
    const size_t bytes = values[id].bytes().value();
    if (is_rigid || (overwritten != kNoValue && values[overwritten].shape.elements() != values[id].shape.elements()))
      return false;
    if (places[id].host != kNoValue || is_view) return true;
    return bytes <= room && room - bytes <= std::max(bytes, kHarmlessWaste);
  });
}

}  // namespace weebill::graph
