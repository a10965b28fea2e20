#include "backends/regions.h"

#include <map>
#include <set>

#include "model/refusal.h"
#include "model/version_1.h"

namespace weebill::backends {
namespace {

using graph::NodeRef;
using graph::ValueId;

/// Finds the nodes that a reshape computes, since they follow from shapes.
class ShapeArithmetic {
 public:
  explicit ShapeArithmetic(const graph::Graph& graph) : is_settled_(graph.values.size()) {}

  /// For each node in order. True if it is one.
  bool takes(NodeRef node) {
    bool any = false;
    bool all = !node.has(graph::kSizesOutputsInRun);
    node.for_each_input([&](size_t input, ValueId id) {
      any |= is_settled_[id];
      all &= is_ready(node, input);
    });
    if (!node.has(graph::kReadsOnlyShapes) && !(any && all)) return false;
    const bool is_kept =
        std::ranges::any_of(node.outputs(), [&](ValueId id) { return node.graph().values[id].is_kept(); });
    for (const ValueId id : node.outputs()) is_settled_[id] = !is_kept;
    return true;
  }

  /// Whether its contents are there at a reshape.
  bool is_ready(NodeRef node, size_t input) const {
    return node.input(input).is_constant() || is_settled_[node.inputs()[input]];
  }

 private:
  std::vector<bool> is_settled_;
};

/// A plug-in gets only nodes that its interface describes, and whose shapes it can know before a run.
bool can_offer(NodeRef node, const Plugin& plugin, const ShapeArithmetic& shapes) {
  bool result = !node.has(graph::kSizesOutputsInRun);
  node.for_each_input([&](size_t input, ValueId) {
    result &= !node->op->reads_for_shape(input) ||
              (plugin.has_own_memory() ? shapes.is_ready(node, input) : node.input(input).is_constant());
  });
  if (!plugin.has_own_memory()) return result && version_1::attributes_of(node);
  return result && std::ranges::all_of(node.operands(), [&](ValueId id) {
           return id == graph::kNoValue || version_1::has_type(node.graph().values[id].type);
         });
}

}  // namespace

Plugins find_takers(graph::Graph& graph, const Plugins& plugins, bool has_fallback, const Supports& supports) {
  Plugins takers(graph.nodes.size());
  ShapeArithmetic shapes(graph);
  for (size_t index = 0; index < takers.size(); ++index) {
    if (shapes.takes(graph[index])) continue;
    const auto found = std::ranges::find_if(plugins, [&](const auto& plugin) {
      return can_offer(graph[index], *plugin, shapes) && supports(index, plugin);
    });
    if (found != plugins.end()) {
      takers[index] = *found;
    } else if (!has_fallback) {
      require(graph[index].named(fail(xnn_status_unsupported_parameter, "none of the backends listed supports it")));
    }
  }
  return takers;
}

void gather_regions(graph::Graph& graph, Plugins& takers) {
  std::vector<size_t> producers(graph.values.size(), SIZE_MAX);
  std::vector<std::vector<size_t>> followers(takers.size());
  std::vector<size_t> waits(takers.size());
  std::map<const Plugin*, std::set<size_t>> ready;
  for (size_t index = 0, last_on_host = SIZE_MAX; index < takers.size(); ++index) {
    const auto wait_for = [&](size_t earlier) {
      if (earlier == SIZE_MAX) return;
      followers[earlier].push_back(index);
      ++waits[index];
    };
    graph[index].for_each_input([&](size_t, ValueId id) { wait_for(producers[id]); });
    if (takers[index] == nullptr) wait_for(std::exchange(last_on_host, index));
    for (const ValueId id : graph[index].outputs()) producers[id] = index;
    if (waits[index] == 0) ready[takers[index].get()].insert(index);
  }
  Array<graph::Node> nodes;
  Plugins sorted;
  std::vector<bool> is_placed(takers.size());
  // The first node that is left is always ready, and its backend has the next turn.
  for (size_t first = 0; first < takers.size(); ++first) {
    if (is_placed[first]) continue;
    for (std::set<size_t>& turn = ready[takers[first].get()]; !turn.empty();) {
      const size_t index = turn.extract(turn.begin()).value();
      require(nodes.push(graph.nodes[index]));
      sorted.push_back(takers[index]);
      is_placed[index] = true;
      for (const size_t follower : followers[index]) {
        if (--waits[follower] == 0) ready[takers[follower].get()].insert(follower);
      }
      const size_t next = index + 1;
      nodes.back().joins_next &= next < takers.size() && takers[next] == nullptr && waits[next] == 0;
    }
  }
  graph.nodes = std::move(nodes);
  takers = std::move(sorted);
}

}  // namespace weebill::backends
