#include "formats/common/cut.h"

#include <unordered_map>

namespace weebill::formats {

std::vector<bool> needed_nodes(std::span<const NamedNode> nodes, std::span<const std::string_view> inputs,
                               std::span<const std::string_view> outputs) {
  std::unordered_multimap<std::string_view, size_t> producers;
  for (size_t index = 0; index < nodes.size(); ++index) {
    for (const std::string_view name : nodes[index].outputs) producers.emplace(name, index);
  }
  producers.erase("");
  for (const std::string_view name : inputs) producers.erase(name);
  std::vector<bool> is_needed(nodes.size());
  for (std::vector waiting(outputs.begin(), outputs.end()); !waiting.empty();) {
    const auto [first, end] = producers.equal_range(waiting.back());
    waiting.pop_back();
    for (auto producer = first; producer != end; ++producer) {
      const NamedNode& node = nodes[producer->second];
      if (!is_needed[producer->second]) waiting.insert(waiting.end(), node.inputs.begin(), node.inputs.end());
      is_needed[producer->second] = true;
    }
    producers.erase(first, end);
  }
  return is_needed;
}

builder::Tensor add_input(builder::Builder& builder, Port port, const graph::Type& type) {
  const builder::Tensor tensor = builder.input(type, port.shape);
  builder.model().inputs.emplace_back(std::move(port)).id = tensor.id();
  return tensor;
}

void add_output(builder::Builder& builder, Port port, builder::Tensor tensor) {
  port.id = builder.output(tensor).id();
  port.shape = tensor.shape();
  builder.model().outputs.push_back(std::move(port));
}

}  // namespace weebill::formats
