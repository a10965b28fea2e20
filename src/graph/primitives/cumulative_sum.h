#pragma once

#include "graph/graph.h"

namespace weebill::graph {

struct CumulativeSumAttributes {
  /// What takes the place of adding. The last is log(exp(a) + exp(b)), of reals.
  enum class Operation : uint8_t { kAdd, kMultiply, kAddLogarithms };

  bool is_exclusive;
  bool is_reversed;
  Operation operation = Operation::kAdd;
};

void name_fields(auto& f, CumulativeSumAttributes& a) {
  f("is_exclusive", a.is_exclusive);
  f("is_reversed", a.is_reversed);
  f.added_later();
  f("operation", a.operation, CumulativeSumAttributes::Operation::kAdd,
    CumulativeSumAttributes::Operation::kAddLogarithms);
}

/// Takes a tensor and an axis.
extern const Primitive<"cumulative_sum", CumulativeSumAttributes> kCumulativeSum;

}  // namespace weebill::graph
