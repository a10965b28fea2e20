#include "graph/primitives/reshape.h"

#include <cinttypes>

#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"
#include "operators/move/move.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) {
  WEEBILL_TRY(require_indices(node, {1}));
  return require_movable(node);
}

Status check_reinterpret(NodeRef node) {
  const Type& type = node.input().type;
  return type.bits() >= 8 && type.bits() == node.output().type.bits() ? kSuccess : refuse_types(node);
}

Status infer_copy(NodeRef node) {
  node.output().shape = node.input().shape;
  return kSuccess;
}

Status apply(const ReshapeAttributes& target, const Shape& input, Shape& output) {
  output = {};
  size_t rest_axis = kUnknown;
  for (const int64_t size : std::span(target.sizes, target.rank)) {
    if (size == ReshapeAttributes::kRest) {
      if (std::exchange(rest_axis, output.rank) != kUnknown) return invalid("more than one size is to be inferred");
      output.push(1);
    } else if (size >= 0) {
      output.push(to_size(size));
    } else if (const size_t axis = ReshapeAttributes::axis_of(size); axis < input.rank) {
      output.push(input.has_rank() ? input[axis] : kUnknown);
    } else {
      return invalid("the input is %s, and has no axis %zu", input.text().c_str(), axis);
    }
  }
  const size_t given = output.elements();
  if (rest_axis != kUnknown) {
    output[rest_axis] = given == kUnknown ? kUnknown : divide_size(input.elements(), greater<size_t>(given, 1));
  }
  if (!sizes_differ(input.elements(), output.elements())) return kSuccess;
  if (rest_axis != kUnknown) output[rest_axis] = kUnknown;
  return invalid("the shape %s can't become %s", input.text().c_str(), output.text().c_str());
}

Status infer_reshape(NodeRef node) {
  return apply(node.attributes<ReshapeAttributes>(), node.input().shape, node.output().shape);
}

Status infer_reshape_to(NodeRef node) {
  const Value& sizes = node.input(1);
  ReshapeAttributes target{sizes.shape.elements(), {}};
  if (target.rank != kUnknown && target.rank > kMaxRank) {
    return invalid("the new shape has %zu dimensions, more than %zu", target.rank, kMaxRank);
  }
  node.output().shape = Shape::unknown(target.rank);
  if (sizes.data == nullptr && target.rank != 0) return kSuccess;
  for (size_t axis = 0; axis < target.rank; ++axis) {
    const auto size = number_at(sizes, axis);
    if (size < ReshapeAttributes::kRest) return invalid("size %zu of the new shape is %" PRId64, axis, size);
    target.sizes[axis] =
        size == 0 && !node.attributes<ReshapeToAttributes>().allows_zero ? ReshapeAttributes::size_of_axis(axis) : size;
  }
  return apply(target, node.input().shape, node.output().shape);
}

Status infer_expand(NodeRef node) {
  const Shape& input = node.input().shape;
  const size_t rank =
      add_sizes(input.rank, node.has_input(1) ? node.input(1).shape.elements() : node.attributes<AxisList>().count);
  if (rank != kUnknown && rank > kMaxRank)
    return invalid("it makes %zu dimensions, above the limit of %zu", rank, kMaxRank);
  Shape& output = node.output().shape;
  output = Shape::unknown(rank);
  Axes axes;
  WEEBILL_TRY(axes.find(node, 1, rank));
  for (size_t axis = 0, next = 0; axes.is_known() && axis < rank; ++axis)
    output[axis] = axes.is_listed[axis] ? 1 : input[next++];
  return kSuccess;
}

Status infer_squeeze(NodeRef node) {
  const Shape& input = node.input().shape;
  Axes axes;
  WEEBILL_TRY(axes.find(node, 1, input.rank));
  Shape& output = node.output().shape;
  output = axes.is_known() && (axes.list.rank != 0 || input.is_known()) ? Shape() : Shape::unknown();
  for (size_t axis = 0; output.has_rank() && axis < input.rank; ++axis) {
    if (axes.is_listed[axis] && sizes_differ(input[axis], 1)) {
      return invalid("the input is %s, and axis %zu is not of size 1", input.text().c_str(), axis);
    }
    if (axes.list.rank == 0 ? input[axis] != 1 : !axes.is_listed[axis]) output.push(input[axis]);
  }
  return kSuccess;
}

Status infer_flatten(NodeRef node) {
  const Shape& input = node.input().shape;
  const auto& [count, cuts] = node.attributes<AxisList>();
  Shape& output = node.output().shape;
  output = Shape::unknown(count + 1);
  for (size_t part = 0, begin = 0; input.has_rank() && part <= count; ++part) {
    const size_t end = part == count ? input.rank : static_cast<size_t>(cuts[part]) + (cuts[part] < 0 ? input.rank : 0);
    if (end < begin || end > input.rank)
      return invalid("the input is %s, and lacks the axis to flatten at", input.text().c_str());
    output[part] = input.product(std::exchange(begin, end), end);
  }
  return kSuccess;
}

/// It runs only where the output can't share the input's memory.
class CopyStep final : public OperatorStep<Copy> {
  Status create(NodeRef node, const Settings& /*settings*/) override { return op_.create(node.output().type.bytes()); }
  Status reshape(NodeRef node) override { return op_.reshape(node.output().shape.elements(), 1, 1, 1); }
};

constexpr uint8_t kTraits = kIsView | kTakesUnknownRank;

constexpr Op with_list(const char* name, Status (*infer)(NodeRef), uint8_t traits) {
  return {.name = name,
          .check = check,
          .infer = infer,
          .lower = lower_to<CopyStep>,
          .traits = traits,
          .shape_inputs = 0b10};
}

}  // namespace

constinit const OpWith<NoAttributes> kCopy{{"copy", OpKind::kCopy, check, infer_copy, lower_to<CopyStep>, kTraits}};
constinit const OpWith<ReshapeAttributes> kReshape{
    {"reshape", OpKind::kReshape, check, infer_reshape, lower_to<CopyStep>, kTraits}};
constinit const OpWith<ReshapeToAttributes> kReshapeTo{with_list("reshape", infer_reshape_to, kTraits)};
constinit const OpWith<AxisList> kExpandDims{with_list("expand dims", infer_expand, kIsView)};
constinit const OpWith<AxisList> kSqueeze{with_list("squeeze", infer_squeeze, kIsView)};
constinit const OpWith<AxisList> kFlatten{with_list("flatten", infer_flatten, kTraits)};
constinit const OpWith<NoAttributes> kReinterpret{
    permutable(permute_nothing,
               {"reinterpret", OpKind::kReinterpret, check_reinterpret, infer_copy, lower_to<CopyStep>, kTraits})};

}  // namespace weebill::graph
