#include "graph/ops/view.h"

#include <cinttypes>

#include "graph/ops/checks.h"
#include "graph/step.h"
#include "operators/move.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) { return require_movable(node); }

Status check_reshape_to(NodeRef node) {
  return node.input(1).type.element == Element::kInt64 ? check(node) : refuse_types(node);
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
      output.push(size);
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
    const auto size = load_unaligned<int64_t>(at<int64_t>(sizes.data) + axis);
    if (size < ReshapeAttributes::kRest) return invalid("size %zu of the new shape is %" PRId64, axis, size);
    target.sizes[axis] = size == 0 ? ReshapeAttributes::size_of_axis(axis) : size;
  }
  return apply(target, node.input().shape, node.output().shape);
}

Status infer_expand(NodeRef node) {
  const Shape& input = node.input().shape;
  Shape& output = node.output().shape;
  output = {};
  for (size_t axis = 0, bits = node.attributes<ExpandAttributes>().new_axes; axis < input.rank || bits != 0;
       bits >>= 1) {
    if (output.rank == kMaxRank || (axis == input.rank && bits % 2 == 0)) {
      return invalid("the input is %s, and has no place for a new axis", input.text().c_str());
    }
    output.push(bits % 2 != 0 ? 1 : input[axis++]);
  }
  return kSuccess;
}

/// It runs only where the output can't share the input's memory.
class CopyStep final : public OperatorStep<Copy> {
  Status create(NodeRef node, const Settings& /*settings*/) override { return op_.create(node.output().type.bytes()); }
  Status reshape(NodeRef node) override { return op_.reshape(node.output().shape.elements(), 1, 1, 1); }
};

constexpr uint8_t kTraits = kIsView | kTakesUnknownRank;

}  // namespace

constinit const OpWith<NoAttributes> kCopy{{"copy", OpKind::kCopy, check, infer_copy, lower_to<CopyStep>, kTraits}};
constinit const OpWith<ReshapeAttributes> kReshape{
    {"reshape", OpKind::kReshape, check, infer_reshape, lower_to<CopyStep>, kTraits}};
constinit const OpWith<NoAttributes> kReshapeTo{{.name = "reshape",
                                                 .check = check_reshape_to,
                                                 .infer = infer_reshape_to,
                                                 .lower = lower_to<CopyStep>,
                                                 .traits = kTraits,
                                                 .shape_inputs = 1 << 1}};
constinit const OpWith<ExpandAttributes> kExpandDims{
    {"expand dims", OpKind::kOther, check, infer_expand, lower_to<CopyStep>, kIsView}};

}  // namespace weebill::graph
