#include "graph/schedule.h"
#include "graph/primitives/unary.h"

namespace weebill::graph {
namespace {

constexpr uint32_t kNoNode = UINT32_MAX;

Status version_state(Graph& graph) {
  Array<ValueId> latest;
  WEEBILL_TRY(latest.assign(graph.values.size(), kNoValue));
  for (Node& stored : graph.nodes) {
    const NodeRef node(graph, stored);
    node.for_each_input([&](size_t index, ValueId id) {
      if (latest[id] != kNoValue) node.inputs()[index] = latest[id];
    });
    for (ValueId& id : node.outputs()) {
      const ValueId state = id;
      if (graph.values[state].source != Source::kState) continue;
      if (latest[state] != kNoValue) graph.values[latest[state]].saved_to = kNoValue;
      WEEBILL_TRY(graph.add_value({graph.values[state].type, {}}, id));
      graph.values[id].saved_to = state;
      latest[state] = id;
    }
  }
  return kSuccess;
}

Status detach_clamps(Graph& graph) {
  for (size_t index = 0, count = graph.nodes.size(); index < count; ++index) {
    if (graph[index]->clamp.is_open() || graph[index]->op->has(kClamps)) continue;
    const ValueId clamped = graph[index].outputs()[0];
    ValueId open = kNoValue;
    WEEBILL_TRY(graph.add_value({graph.values[clamped].type, {}}, open));
    graph[index].outputs()[0] = open;
    WEEBILL_TRY(graph.add_node(kUnary, UnaryAttributes::of(std::exchange(graph[index]->clamp, {})), {open}, {clamped}));
    graph.nodes.back().number = graph[index]->number;
  }
  return kSuccess;
}

Status find_producers(Graph& graph, Array<uint32_t>& producers) {
  WEEBILL_TRY(producers.assign(graph.values.size(), kNoNode));
  for (size_t index = 0; index < graph.nodes.size(); ++index) {
    const NodeRef node = graph[index];
    for (const ValueId id : node.outputs()) {
      if (graph.values[id].source != Source::kNode) {
        return node.named(
            invalid("it writes value %u, which is %s", id, graph.values[id].is_constant() ? "a constant" : "an input"));
      }
      if (producers[id] != kNoNode) {
        return node.named(invalid("it writes value %u, and so does node %u", id, graph[producers[id]]->number));
      }
      producers[id] = index;
    }
  }
  for (ValueId id = 0; id < graph.values.size(); ++id) {
    const Value& value = graph.values[id];
    if (value.is_output && value.source == Source::kNode && producers[id] == kNoNode) {
      return invalid("value %u is an output, and no node writes it", id);
    }
  }
  return kSuccess;
}

}  // namespace

// A depth-first search, on a stack of its own.
Status sort_nodes(Graph& graph) {
  Array<uint32_t> producers;
  WEEBILL_TRY(find_producers(graph, producers));
  enum class Mark : uint8_t { kNew, kOpen, kPlaced };
  struct Visit {
    uint32_t node;
    uint32_t next_input;
  };
  Array<Mark> marks;
  Array<Visit> path;
  Array<Node> sorted;
  WEEBILL_TRY(marks.resize(graph.nodes.size()));
  WEEBILL_TRY(sorted.reserve(graph.nodes.size()));
  for (uint32_t root = 0; root < graph.nodes.size(); ++root) {
    if (marks[root] == Mark::kNew) WEEBILL_TRY(path.push({root, 0}));
    while (!path.empty()) {
      const NodeRef node = graph[path.back().node];
      const size_t input = path.back().next_input++;
      marks[path.back().node] = input == node->input_count ? Mark::kPlaced : Mark::kOpen;
      if (input == node->input_count) {
        WEEBILL_TRY(sorted.push(*node));
        path.truncate(path.size() - 1);
      } else if (node.has_input(input) && node.input(input).source == Source::kNode) {
        const ValueId id = node.inputs()[input];
        if (producers[id] == kNoNode) return node.named(invalid("it reads value %u, which no node writes", id));
        if (marks[producers[id]] == Mark::kOpen) return node.named(invalid("it lies on a cycle, through value %u", id));
        if (marks[producers[id]] == Mark::kNew) WEEBILL_TRY(path.push({producers[id], 0}));
      }
    }
  }
  graph.nodes = std::move(sorted);
  return kSuccess;
}

Status schedule(Graph& graph) {
  WEEBILL_TRY(version_state(graph));
  WEEBILL_TRY(detach_clamps(graph));
  return sort_nodes(graph);
}

}  // namespace weebill::graph
