#include <algorithm>
#include <bit>

#include "base/hash.h"
#include "graph/passes/editor.h"
#include "graph/passes/passes.h"

namespace weebill::graph {
namespace {

/// The contents of a short constant, or none.
std::span<const std::byte> short_contents(const Graph& graph, ValueId id) {
  if (id == kNoValue || !graph.values[id].is_constant() || graph.values[id].data == nullptr) return {};
  const size_t bytes = graph.values[id].bytes().value();
  return {at(graph.values[id].data), bytes <= kMaxRank * sizeof(int64_t) ? bytes : 0};
}

uint32_t hash_of(NodeRef node) {
  uint32_t hash = hash_values(0, {bits_as<uintptr_t>(node->op), bits_as<uint64_t>(node->clamp),
                                  bits_as<uint64_t>(node.output().type.quantization())});
  for (const ValueId id : node.inputs()) {
    const std::span<const std::byte> contents = short_contents(node.graph(), id);
    for (const std::byte byte : contents) hash = hash_values(hash, {static_cast<uint8_t>(byte)});
    if (contents.empty()) hash = hash_values(hash, {id});
  }
  for (const uint64_t word : node.attribute_words()) hash = hash_values(hash, {word});
  return hash;
}

bool are_alike(NodeRef a, NodeRef b) {
  const auto type_of = [&](ValueId id) { return a.graph().values[id].type; };
  const auto are_same = [&](ValueId x, ValueId y) {
    const Graph& graph = a.graph();
    return x == y || (!short_contents(graph, x).empty() &&
                      std::ranges::equal(short_contents(graph, x), short_contents(graph, y)) &&
                      type_of(x) == type_of(y) && graph.values[x].shape == graph.values[y].shape);
  };
  return a->op == b->op && a->clamp == b->clamp && std::ranges::equal(a.inputs(), b.inputs(), are_same) &&
         std::ranges::equal(a.attribute_words(), b.attribute_words()) &&
         std::ranges::equal(a.outputs(), b.outputs(), {}, type_of, type_of);
}

Status merge(Editor& editor, NodeRef first, NodeRef node) {
  if (node->output_count == 1 && node.output().type.is_movable()) return editor.bypass(node, first.outputs()[0]);
  if (std::ranges::any_of(node.outputs(), [&](ValueId id) { return node.graph().values[id].is_kept(); }))
    return kSuccess;
  for (size_t index = 0; index < node->output_count; ++index) {
    editor.redirect(node.outputs()[index], first.outputs()[index]);
  }
  editor.remove(node);
  return kSuccess;
}

}  // namespace

Status merge_siblings(Graph& graph) {
  struct Slot {
    uint32_t hash;
    /// The node's index + 1, or 0 for none.
    uint32_t node;
  };
  Array<Slot> seen;
  WEEBILL_TRY(seen.resize(std::bit_ceil(2 * graph.nodes.size() + 1)));
  return Editor::rewrite(graph, [&](Editor& editor, NodeRef node) {
    if (node->op->has(kSizesOutputsInRun)) return kSuccess;  // A nested graph may hold state.
    const uint32_t hash = hash_of(node);
    for (size_t index = hash;; ++index) {
      Slot& slot = seen[index & (seen.size() - 1)];
      if (slot.node == 0) {
        slot = {hash, static_cast<uint32_t>(&*node - graph.nodes.begin() + 1)};
        return kSuccess;
      }
      if (slot.hash == hash && are_alike(graph[slot.node - 1], node)) return merge(editor, graph[slot.node - 1], node);
    }
  });
}

}  // namespace weebill::graph
