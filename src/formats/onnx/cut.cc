#include "formats/onnx/cut.h"

#include <unordered_set>

#include "formats/common/cut.h"

namespace weebill::formats::onnx {
namespace {

const ValueMessage* find_port(const std::vector<ValueMessage>& ports, std::string_view name) {
  const auto found = std::ranges::find_if(ports, [&](const ValueMessage& each) { return each.port.name == name; });
  return found == ports.end() ? nullptr : &*found;
}

void require_known(const GraphMessage& graph, std::string_view name) {
  const auto writes = [&](const NodeMessage& node) { return std::ranges::count(node.outputs, name) != 0; };
  if (name.empty() || (find_port(graph.inputs, name) == nullptr && std::ranges::none_of(graph.nodes, writes) &&
                       std::ranges::count(graph.initializers, name, &TensorMessage::name) == 0))
    refuse_unknown_tensor(name);
}

}  // namespace

void apply_cut(GraphMessage& graph, const Cut& cut) {
  if (cut.is_empty()) return;
  std::vector<ValueMessage> outputs;
  for (const std::string& name : cut.outputs) {
    require_known(graph, name);
    const ValueMessage* const own = find_port(graph.outputs, name);
    outputs.push_back(own != nullptr ? *own : ValueMessage{{name}});
  }
  if (!outputs.empty()) graph.outputs = std::move(outputs);
  std::vector<ValueMessage> inputs;
  std::vector<std::string_view> starts;
  for (const Cut::Input& input : cut.inputs) {
    require_known(graph, starts.emplace_back(input.name));
    const ValueMessage* const own = find_port(graph.inputs, input.name);
    const Element element = input.type ? input.type->element : Element::kFloat;
    inputs.push_back(own != nullptr ? *own : ValueMessage{input.port(), facts(element).onnx_code});
  }
  const auto is_start = [&](std::string_view name) { return std::ranges::count(starts, name) != 0; };

  std::vector<NamedNode> nodes;
  nodes.reserve(graph.nodes.size());
  for (const NodeMessage& node : graph.nodes) nodes.push_back({node.name, names_read(node), node.outputs});
  std::vector<std::string_view> ends;
  ends.reserve(graph.outputs.size());
  for (const ValueMessage& output : graph.outputs) ends.push_back(output.port.name);
  const std::vector<bool> is_needed = needed_nodes(nodes, starts, ends);
  std::unordered_set<std::string_view> read(ends.begin(), ends.end());
  for (size_t index = 0; index < nodes.size(); ++index) {
    if (is_needed[index]) read.insert(nodes[index].inputs.begin(), nodes[index].inputs.end());
  }
  keep_needed(graph.nodes, is_needed);
  for (NodeMessage& node : graph.nodes) std::ranges::replace_if(node.outputs, is_start, "");
  std::erase_if(graph.initializers, [&](const TensorMessage& tensor) { return is_start(tensor.name); });
  std::ranges::copy_if(graph.inputs, std::back_inserter(inputs), [&](const ValueMessage& input) {
    return read.contains(input.port.name) && !is_start(input.port.name);
  });
  graph.inputs = std::move(inputs);
}

}  // namespace weebill::formats::onnx
