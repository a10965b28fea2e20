#pragma once

#include <array>
#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

/// Gives each unknown size a symbol, which two sizes share only if they are always equal.
class SizeSymbols {
 public:
  /// Symbols are numbers that no size can be.
  static bool is_symbol(int64_t number) { return number >> kSymbolBits == kTag; }

  [[nodiscard]] Status start(const Graph& graph);
  /// For each node in order, after its shape rule.
  void follow(NodeRef node);
  /// A number or a symbol, for an axis that the value has.
  int64_t size(ValueId id, size_t axis) const;
  /// For what only the caller knows.
  void equate(ValueId id, size_t axis, int64_t symbol) { inherited_[id][axis] = symbol; }
  /// The first value that has the size, and its axis.
  static std::pair<ValueId, size_t> origin(int64_t symbol);

 private:
  static constexpr int kSymbolBits = 40;
  static constexpr int64_t kTag = 0x5A5A5A;

  /// The size that several inputs broadcast to, `depth` axes from the end, or 0 if it is none of theirs for sure.
  int64_t broadcast_size(NodeRef node, size_t depth) const;
  int64_t inherited_size(NodeRef node, size_t axis) const;

  const Graph* graph_ = nullptr;
  /// 0 where a size has a symbol of its own.
  Array<std::array<int64_t, kMaxRank>> inherited_;
};

}  // namespace weebill::graph
