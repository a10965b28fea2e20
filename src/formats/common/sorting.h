#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace weebill::formats {

/// A node of a format whose values are known by their names. An empty name is no value.
struct NamedNode {
  std::string_view name;
  std::vector<std::string_view> inputs;
  std::span<const std::string_view> outputs;
};

/// Each node after those that it reads from, and otherwise in the file's order. It refuses a cycle, and a name that is
/// written twice. A name that no node writes is left to the caller.
std::vector<size_t> topological_order(std::span<const NamedNode> nodes);

}  // namespace weebill::formats
