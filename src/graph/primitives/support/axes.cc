#include "graph/primitives/support/axes.h"

#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"

namespace weebill::graph {

Status Axes::find(NodeRef node, size_t input, size_t rank) {
  const auto& attribute = node.attributes<AxisList>();
  const bool is_input = node.has_input(input);
  *this = {is_input && !has_contents(node.input(input)) ? Shape::unknown() : Shape()};
  if (!is_known()) return kSuccess;
  for (size_t index = 0; index < (is_input ? node.input(input).shape.elements() : attribute.count); ++index) {
    size_t axis = 0;
    WEEBILL_TRY(resolve_axis(is_input ? number_at(node.input(input), index) : attribute.axes[index], rank, axis));
    if (std::exchange(is_listed[axis], true)) return invalid("axis %zu is listed twice", axis);
    list.push(axis);
  }
  return kSuccess;
}

Status Axes::find(NodeRef node, size_t input, size_t rank, size_t count) {
  WEEBILL_TRY(find(node, input, rank));
  if (count == kUnknown) list = Shape::unknown();
  if (!is_known()) return kSuccess;
  if (list.rank == 0 && count <= rank) {
    for (size_t axis = 0; axis < count; is_listed[axis++] = true) list.push(axis);
  }
  return list.rank == count ? kSuccess
                            : invalid("it has %zu numbers for %zu axes", count, list.rank == 0 ? rank : list.rank);
}

bool permute_nothing(NodeRef /*node*/, TransposeAttributes& /*order*/) { return true; }

bool permute_axis_list(NodeRef node, TransposeAttributes& order) {
  AxisList list = node.attributes<AxisList>();
  for (int64_t& listed : std::span(list.axes, list.count)) {
    size_t axis = 0;
    if (resolve_axis(listed, order.rank, axis) != kSuccess) return false;
    listed = static_cast<int64_t>(order.order[axis]);
  }
  node.attributes<AxisList>() = list;
  return list.count != 0;
}

Status require_indices(NodeRef node, std::initializer_list<size_t> inputs) {
  for (const size_t input : inputs) {
    if (node.has_input(input) && !is_index(node.input(input).type)) return refuse_types(node);
  }
  return kSuccess;
}

}  // namespace weebill::graph
