#include "formats/common/sorting.h"

#include <cstdint>
#include <unordered_map>

#include "model/refusal.h"

namespace weebill::formats {

// A depth-first search, on a stack of its own.
std::vector<size_t> topological_order(std::span<const NamedNode> nodes) {
  std::unordered_map<std::string_view, size_t> producers;
  for (size_t index = 0; index < nodes.size(); ++index) {
    for (const std::string_view name : nodes[index].outputs) {
      if (!name.empty() && !producers.emplace(name, index).second) refuse("two nodes write \"", name, "\"");
    }
  }
  enum class Mark : uint8_t { kNew, kOpen, kPlaced };
  struct Visit {
    size_t node;
    size_t inputs_left;
  };
  std::vector<Mark> marks(nodes.size());
  std::vector<size_t> sorted;
  std::vector<Visit> path;
  const auto open = [&](size_t index) {
    if (marks[index] == Mark::kOpen) refuse("node \"", nodes[index].name, "\" lies on a cycle");
    if (marks[index] == Mark::kPlaced) return;
    marks[index] = Mark::kOpen;
    path.push_back({index, nodes[index].inputs.size()});
  };
  for (size_t root = 0; root < nodes.size(); ++root) {
    for (open(root); !path.empty();) {
      Visit& visit = path.back();
      if (visit.inputs_left == 0) {
        marks[visit.node] = Mark::kPlaced;
        sorted.push_back(visit.node);
        path.pop_back();
      } else if (const auto found = producers.find(nodes[visit.node].inputs[--visit.inputs_left]);
                 found != producers.end()) {
        open(found->second);
      }
    }
  }
  return sorted;
}

}  // namespace weebill::formats
