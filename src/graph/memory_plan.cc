#include "graph/memory_plan.h"

#include "graph/arena.h"

namespace weebill::graph {
namespace {

class Planner {
 public:
  Planner(Graph& graph, MemoryPlan& plan) : graph_(graph), plan_(plan) {}

  Status run(std::span<Turn> turns) {
    WEEBILL_TRY(lives_.resize(graph_.values.size()));
    WEEBILL_TRY(plan_.places.resize(graph_.values.size()));
    for (ValueId id = 0; id < lives_.size(); ++id) {
      lives_[id].root = id;
      plan_.places[id] = {id, 0};
    }
    for (size_t time = 0; time < turns.size(); ++time) trace(turns[time], time);
    for (size_t time = 0; time < turns.size(); ++time) WEEBILL_TRY(place(turns[time], time));
    for (ValueId id = 0; id < lives_.size(); ++id) plan_.places[id] = plan_.places[lives_[id].root];
    plan_.arena_bytes = arena_.bytes();
    return kSuccess;
  }

 private:
  static constexpr size_t kForever = SIZE_MAX;

  struct Life {
    /// The value that it is a view of, or itself. The rest describes roots.
    ValueId root;
    Arena::Piece piece;
    size_t last_use;
    bool wants_arena;
    bool holds_piece;
  };

  Life& life(ValueId id) { return lives_[lives_[id].root]; }

  /// Finds the views, and how long each root lives.
  void trace(Turn& turn, size_t time) {
    for (size_t index = turn.nodes.begin; index < turn.nodes.end; ++index) {
      graph_[index].for_each_input([&](size_t, ValueId id) { life(id).last_use = greater(life(id).last_use, time); });
    }
    const NodeRef node = graph_[turn.nodes.end - 1];
    turn.is_free = node->op->has(kIsView) && node.output().timing == Timing::kRun && make_view(node);
    for (const ValueId id : node.outputs()) {
      const Value& value = graph_.values[id];
      if (!turn.is_free) lives_[id].wants_arena = value.timing == Timing::kRun && !value.is_output;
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

  Status place(Turn& turn, size_t time) {
    const NodeRef last = graph_[turn.nodes.end - 1];
    for (const ValueId id : last.outputs()) {
      if (!lives_[id].wants_arena) continue;
      if (turn.nodes.size() > 1 || !take_over_input(last, id, time)) {
        WEEBILL_TRY(arena_.take(graph_.values[id].bytes(), lives_[id].piece));
      }
      lives_[id].holds_piece = true;
      plan_.places[id] = {kNoValue, arena_.offset(lives_[id].piece)};
    }
    if (turn.nodes.size() > 1) {
      Arena::Piece scratch = 0;
      WEEBILL_TRY(arena_.take(turn.scratch_bytes, scratch));
      turn.scratch_offset = arena_.offset(scratch);
      arena_.release(scratch);
    }
    const auto release_if_done = [&](size_t, ValueId id) {
      if (life(id).last_use == time && std::exchange(life(id).holds_piece, false)) arena_.release(life(id).piece);
    };
    for (size_t index = turn.nodes.begin; index < turn.nodes.end; ++index) {
      graph_[index].for_each_input(release_if_done);
      for (const ValueId id : graph_[index].outputs()) {
        if (index + 1 < turn.nodes.end) plan_.places[id] = {kNoValue, turn.scratch_offset};
        release_if_done(0, id);
      }
    }
    return kSuccess;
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
    return true;
  }

  Graph& graph_;
  MemoryPlan& plan_;
  Array<Life> lives_;
  Arena arena_;
};

}  // namespace

Status MemoryPlan::make(Graph& graph, std::span<Turn> turns) { return Planner(graph, *this).run(turns); }

}  // namespace weebill::graph
