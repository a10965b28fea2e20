#pragma once

#include <cstddef>
#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

/// Lends memory to the values whose shapes depend on data, which no plan can place, until their last reader has run.
///
/// A block's size is a power of two, and it serves only values that need more than half of it. So a run whose shapes
/// are those of an earlier one finds every block that it needs.
class TensorPool {
 public:
  /// For a graph whose values have their timings. It frees all blocks.
  [[nodiscard]] Status plan(Graph& graph);
  /// Takes back what a run that failed has left.
  void start_run();

  /// Gives addresses to the outputs of node `index`, which have their shapes. If the node `is_view` of its input, it
  /// has nothing left to do.
  [[nodiscard]] Status place_outputs(Graph& graph, size_t index, bool& is_view);
  /// After node `index` has run.
  void take_back(Graph& graph, size_t index);

  /// What the values that have blocks now take.
  size_t lent_bytes() const { return lent_bytes_; }
  bool lends_to(ValueId id) const { return loans_[id].block != kNone; }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Block {
    Buffer buffer;
    size_t bytes = 0;
    /// A value and its views.
    uint32_t users = 0;
    uint32_t next_free = kNone;
  };

  struct Loan {
    uint32_t block = kNone;
    uint32_t last_use = 0;
  };

  Status lend(Value& value, Loan& loan);
  void share(Value& value, Loan& loan, const Value& source, uint32_t block);
  void release(Loan& loan);

  Array<Block> blocks_;
  /// For each value.
  Array<Loan> loans_;
  /// For each power of two, the first of a list of blocks.
  Array<uint32_t> first_free_;
  size_t lent_bytes_ = 0;
};

}  // namespace weebill::graph
