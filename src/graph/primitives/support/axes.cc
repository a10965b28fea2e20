#include "graph/primitives/support/axes.h"

#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"

namespace weebill::graph {

Status Axes::find(const AxisList& attribute, NodeRef node, size_t input, size_t rank) {
  const bool is_input = node.has_input(input);
  is_known = !is_input || has_contents(node.input(input));
  if (!is_known) return kSuccess;
  for (size_t index = 0; index < (is_input ? node.input(input).shape.elements() : attribute.count); ++index) {
    size_t axis = 0;
    WEEBILL_TRY(resolve_axis(is_input ? number_at(node.input(input), index) : attribute.axes[index], rank, axis));
    if (!std::exchange(is_listed[axis], true)) {
      list.push(axis);
    } else if (!merges_repeats) {
      return invalid("axis %zu is listed twice", axis);
    }
  }
  return kSuccess;
}

Status Axes::require_count(size_t count, size_t rank) {
  is_known &= count != kUnknown;
  if (!is_known) return kSuccess;
  if (list.rank == 0 && count <= rank) {
    for (size_t axis = 0; axis < count; is_listed[axis++] = true) list.push(axis);
  }
  return list.rank == count ? kSuccess
                            : invalid("it has %zu numbers for %zu axes", count, list.rank == 0 ? rank : list.rank);
}

Status Lines::find(const Shape& shape, int64_t listed) {
  size_t axis = 0;
  WEEBILL_TRY(resolve_axis(listed, shape.rank, axis));
  length = shape[axis];
  stride = shape.product(axis + 1, shape.rank);
  count = shape.product(0, axis) * stride;
  return kSuccess;
}

bool permute_nothing(NodeRef /*node*/, TransposeAttributes& /*order*/) { return true; }

bool permute_axis_list(AxisList& axes, const TransposeAttributes& order) {
  AxisList list = axes;
  for (int64_t& listed : std::span(list.axes, list.count)) {
    size_t axis = 0;
    if (resolve_axis(listed, order.rank, axis) != kSuccess) return false;
    listed = static_cast<int64_t>(order.order[axis]);
  }
  axes = list;
  return list.count != 0;
}

Status require_indices(NodeRef node, std::initializer_list<size_t> inputs) {
  for (const size_t input : inputs) {
    if (node.has_input(input) && !is_index(node.input(input).type)) return refuse_types(node);
  }
  return kSuccess;
}

}  // namespace weebill::graph
