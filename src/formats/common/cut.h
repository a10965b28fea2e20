// Taking the part of a file's graph that lies between the tensors that a user has named.
#pragma once

#include "builder/builder.h"
#include "formats/common/sorting.h"

namespace weebill::formats {

/// Which nodes it takes to get the `outputs` from the `inputs`.
std::vector<bool> needed_nodes(std::span<const NamedNode> nodes, std::span<const std::string_view> inputs,
                               std::span<const std::string_view> outputs);

/// Keeps the items that are needed.
template <class Item>
void keep_needed(std::vector<Item>& items, const std::vector<bool>& is_needed) {
  std::vector<Item> kept;
  for (size_t index = 0; index < items.size(); ++index) {
    if (is_needed[index]) kept.push_back(std::move(items[index]));
  }
  items = std::move(kept);
}

[[noreturn]] inline void refuse_unknown_tensor(std::string_view name) {
  refuse("the model has no tensor \"", name, "\"");
}

/// Each adds a port to the model.
builder::Tensor add_input(builder::Builder& builder, Port port, const graph::Type& type);
void add_output(builder::Builder& builder, Port port, builder::Tensor tensor);

}  // namespace weebill::formats
