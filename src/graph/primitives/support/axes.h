#pragma once

#include <cstddef>
#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

struct TransposeAttributes {
  size_t rank;
  /// The output's axis i is the input's axis order[i].
  size_t order[kMaxRank];
};

/// Axes that an attribute lists. Negative ones count from the end.
struct AxisList {
  size_t count;
  int64_t axes[kMaxRank];
};

/// Axes counted from the start, none of them twice.
struct Axes {
  /// kUnknown while the input that lists them has no contents.
  Shape list;
  bool is_listed[kMaxRank] = {};

  /// They come from `input` if the node has it, or else from the AxisList with which its attributes begin.
  [[nodiscard]] Status find(NodeRef node, size_t input, size_t rank);
  /// The same, except that a node that lists none has the first `count`.
  [[nodiscard]] Status find(NodeRef node, size_t input, size_t rank, size_t count);
  bool is_known() const { return list.has_rank(); }
};

/// For Op::permute, of ops that don't mind the order of axes, and of those whose attributes begin with an AxisList.
bool permute_nothing(NodeRef node, TransposeAttributes& order);
bool permute_axis_list(NodeRef node, TransposeAttributes& order);

/// Those of `inputs` that are there are INT32 or INT64.
[[nodiscard]] Status require_indices(NodeRef node, std::initializer_list<size_t> inputs);

}  // namespace weebill::graph
