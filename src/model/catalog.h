// Every op, as files and plug-ins know it: a name, and attributes that are a list of numbers. docs/format.md lists
// them.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/attribute_list.h"

namespace weebill {

struct CatalogEntry {
  const graph::Op* op;
  /// Goes through the attributes of a node of that op.
  void (*list)(graph::NodeRef node, AttributeList& list);
  void (*add)(const graph::Op& op, graph::Graph& graph, AttributeList& list, graph::Operands inputs,
              graph::Operands outputs, graph::Clamp clamp);
};

std::span<const CatalogEntry> catalog();

AttributeList attribute_list(graph::NodeRef node);

/// Those that were added to the op later are left out where they are 0.
inline std::vector<double> stored_attributes(graph::NodeRef node) { return attribute_list(node).finish(); }

/// Without those at the end that are left out.
std::span<const graph::ValueId> stored_inputs(graph::NodeRef node);

/// Returns the nested graphs that the node names. It trusts none of its arguments, and throws a Refusal.
std::vector<uint32_t> add_catalog_node(graph::Graph& graph, std::string_view name, std::span<const double> attributes,
                                       graph::Operands inputs, graph::Operands outputs, graph::Clamp clamp);

}  // namespace weebill
