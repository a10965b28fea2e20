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

void name_fields(auto& f, TransposeAttributes& a) {
  f("rank", a.rank, size_t{0}, kMaxRank);
  for (size_t& axis : std::span(a.order, a.rank)) f("order", axis, size_t{0}, a.rank - 1);
}

/// Axes that an attribute lists. Negative ones count from the end.
struct AxisList {
  size_t count;
  int64_t axes[kMaxRank];
};

void name_fields(auto& f, AxisList& a) { f.list("axes", a.count, a.axes); }

/// Axes counted from the start, none of them twice.
struct Axes {
  /// Whether an axis that is listed twice counts once, or is refused.
  bool merges_repeats = false;
  /// False while the input that lists them has no contents.
  bool is_known = true;
  Shape list = {};
  bool is_listed[kMaxRank] = {};

  /// They come from `input` if the node has it, or else from `attribute`.
  [[nodiscard]] Status find(const AxisList& attribute, NodeRef node, size_t input, size_t rank);
  /// After find(): there must be `count` of them, and where none are listed they are the first so many.
  [[nodiscard]] Status require_count(size_t count, size_t rank);
};

/// The lines of elements along one axis. Line `line` starts at first(line, its length), and its elements are `stride`
/// apart.
struct Lines {
  size_t count;
  size_t length;
  size_t stride;

  [[nodiscard]] Status find(const Shape& shape, int64_t listed);
  size_t first(size_t line, size_t of_length) const { return line / stride * of_length * stride + line % stride; }
};

/// For Op::permute, of ops that don't mind the order of axes, and of those whose attributes have a list of `axes`.
bool permute_nothing(NodeRef node, TransposeAttributes& order);
bool permute_axis_list(AxisList& axes, const TransposeAttributes& order);
template <class Attributes>
bool permute_axes(NodeRef node, TransposeAttributes& order) {
  return permute_axis_list(node.attributes<Attributes>().axes, order);
}

/// Those of `inputs` that are there are INT32 or INT64.
[[nodiscard]] Status require_indices(NodeRef node, std::initializer_list<size_t> inputs);

}  // namespace weebill::graph
