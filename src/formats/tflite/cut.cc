#include "formats/tflite/cut.h"

#include <set>

#include "formats/common/cut.h"

namespace weebill::formats::tflite {
namespace {

int64_t find_tensor(const schema::Subgraph& subgraph, const schema::Signature* signature, std::string_view name) {
  for (int64_t index = 0; const schema::Tensor* tensor : tables_in(subgraph.tensors())) {
    if (text_of(tensor->name()) == name) return index;
    ++index;
  }
  for (size_t side = 0; signature != nullptr && side < 2; ++side) {
    for (const auto* entry : tables_in(side == 0 ? signature->inputs() : signature->outputs())) {
      if (text_of(entry->name()) == name) return entry->tensor();
    }
  }
  refuse_unknown_tensor(name);
}

}  // namespace

Part::Part(const schema::Subgraph& subgraph, const schema::Signature* signature, const Cut& cut,
           const std::function<bool(const schema::Operator&)>& may_read_variables)
    : inputs(integers_in(subgraph.inputs())), outputs(integers_in(subgraph.outputs())) {
  if (cut.is_empty()) return;
  const Integers own_inputs = std::exchange(inputs, {});
  if (!cut.outputs.empty()) outputs.clear();
  for (const Cut::Input& input : cut.inputs) inputs.push_back(find_tensor(subgraph, signature, input.name));
  for (const std::string& name : cut.outputs) outputs.push_back(find_tensor(subgraph, signature, name));

  // A tensor goes by its number. An operator without outputs writes the variables.
  std::set<std::string> names;
  size_t count = 0;
  const auto names_of = [&](const Integers& tensors) {
    count += tensors.size();
    if (count > 16 * kMaxNodes) unsupported("the model is past the limit of ", kMaxNodes, " nodes");
    std::vector<std::string_view> listed;
    for (const int64_t index : tensors) listed.emplace_back(*names.insert(joined(index)).first);
    return listed;
  };
  std::deque<std::vector<std::string_view>> written;
  std::vector<NamedNode> nodes;
  for (const schema::Operator* op : tables_in(subgraph.operators())) {
    written.push_back(names_of(integers_in(op->outputs())));
    if (written.back().empty()) written.back().emplace_back("variables");
    nodes.push_back({"", names_of(integers_in(op->inputs())), written.back()});
    if (may_read_variables(*op)) nodes.back().inputs.emplace_back("variables");
  }
  const std::vector<std::string_view> ends = names_of(outputs);
  is_needed = needed_nodes(nodes, names_of(inputs), ends);
  keep_needed(nodes, is_needed);
  std::set<std::string_view> read(ends.begin(), ends.end());
  for (const NamedNode& node : nodes) read.insert(node.inputs.begin(), node.inputs.end());
  std::ranges::copy_if(own_inputs, std::back_inserter(inputs),
                       [&](int64_t index) { return read.contains(joined(index)); });
}

}  // namespace weebill::formats::tflite
