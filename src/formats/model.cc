#include "formats/model.h"

#include "formats/refusal.h"
#include "graph/passes/passes.h"

namespace weebill::formats {
namespace {

void free_unread_constants(graph::Graph& graph) {
  std::vector<bool> is_read(graph.values.size());
  for (size_t index = 0; index < graph.nodes.size(); ++index) {
    graph[index].for_each_input([&](size_t, graph::ValueId id) { is_read[id] = true; });
  }
  for (size_t id = 0; id < is_read.size(); ++id) {
    if (!is_read[id]) graph.values[id].storage = {};
  }
  for (const Shared<graph::Graph>& nested : graph.nested) free_unread_constants(*nested);
}

}  // namespace

void Model::release_files() const {
  for (const File& file : files) file.release(file.bytes());
}

void Model::optimize() {
  free_unread_constants(graph);
  release_files();
  require(graph::optimize_model(graph));
  free_unread_constants(graph);
}

void MissingOperators::add(std::string_view type, std::string_view node_name) {
  constexpr size_t kLongestName = 60;
  nodes_[std::string(type.substr(0, kLongestName))].emplace_back(node_name.substr(0, kLongestName));
}

void MissingOperators::refuse_any(const std::string& version) const {
  if (nodes_.empty()) return;
  // With many types, the sentence has room for only one node of each.
  const size_t most_names = nodes_.size() > 6 ? 1 : 3;
  std::string list;
  for (const auto& [type, names] : nodes_) {
    list += joined(list.empty() ? "" : "; ", type, " in ");
    for (size_t index = 0; index < std::min(names.size(), most_names); ++index)
      list += joined(index == 0 ? "\"" : ", \"", names[index], "\"");
    if (names.size() > most_names) list += joined(" and ", names.size() - most_names, " more");
  }
  unsupported("the model, of ", version, ", has operators that are not supported: ", list);
}

}  // namespace weebill::formats
