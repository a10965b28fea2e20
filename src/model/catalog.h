#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "graph/graph.h"

namespace weebill {

/// An op under the name by which files and plug-ins know it, with its attributes as a list of numbers. docs/format.md
/// lists them. A name, the order of its numbers and their meaning never change.
struct CatalogEntry {
  std::string_view name;
  const graph::Op* op;
  uint32_t fewest_inputs;
  uint32_t most_inputs;
  /// 0 for any number above 0.
  uint32_t outputs;
  std::vector<double> (*attributes_of)(graph::NodeRef node);
  void (*add)(const graph::Op& op, graph::Graph& graph, std::span<const double> attributes, graph::Operands inputs,
              graph::Operands outputs, graph::Clamp clamp);
};

/// For an op that an importer, a pass or the quantizer makes.
const CatalogEntry& catalog_entry(const graph::Op& op);

/// Trusts none of its arguments, and throws a Refusal.
void add_catalog_node(graph::Graph& graph, std::string_view name, std::span<const double> attributes,
                      graph::Operands inputs, graph::Operands outputs, graph::Clamp clamp);

}  // namespace weebill
