#include "graph/primitives/reshape.h"

#include <cinttypes>

#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/copy_step.h"
#include "graph/primitives/support/numbers.h"

namespace weebill::graph {
namespace {

Status check_reinterpret(NodeRef node) {
  const Type& type = node.input().type;
  return type.bits() >= 8 && type.bits() == node.output().type.bits() ? kSuccess : refuse_types(node);
}

Status check_flatten(NodeRef node) {
  const size_t cuts = node.attributes<AxisList>().count;
  return cuts < kMaxRank ? require_movable(node) : invalid("it makes more dimensions than the limit of %zu", kMaxRank);
}

/// The rest, from the sizes that the target doesn't just pass on. So it may be known where those are unknown, or 0.
size_t rest_of(const ReshapeAttributes& target, const Shape& input) {
  Shape left = input;
  bool is_taken[kMaxRank] = {};
  size_t divisor = 1;
  for (const int64_t size : std::span(target.sizes, target.rank)) {
    if (size >= 0) divisor = multiply_sizes(divisor, to_size(size));
    if (size >= ReshapeAttributes::kRest) continue;
    const size_t axis = ReshapeAttributes::axis_of(size);
    if (std::exchange(is_taken[axis], true)) return kUnknown;
    left[axis] = 1;
  }
  return divisor == 0 || !left.is_known() || left.elements() % divisor != 0 ? kUnknown : left.elements() / divisor;
}

Status apply(const ReshapeAttributes& target, NodeRef node) {
  const PartialShape& input = node.input().shape;
  Shape output;
  size_t rest_axis = kUnknown;
  for (const int64_t size : std::span(target.sizes, target.rank)) {
    if (size == ReshapeAttributes::kRest) {
      if (std::exchange(rest_axis, output.rank) != kUnknown) return invalid("more than one size is to be inferred");
      output.push(1);
    } else if (size >= 0) {
      output.push(to_size(size));
    } else if (const size_t axis = ReshapeAttributes::axis_of(size); !input.has_rank() || axis < input.least_rank()) {
      output.push(input.size(static_cast<int64_t>(axis)));
    } else {
      return invalid("the input is %s, and has no axis %zu", input.text().c_str(), axis);
    }
  }
  const size_t given = output.elements();
  if (rest_axis != kUnknown) {
    const size_t rest = input.has_rank() ? rest_of(target, *input.ranked()) : kUnknown;
    output[rest_axis] = rest != kUnknown    ? rest
                        : given == kUnknown ? kUnknown
                                            : divide_size(input.elements(), greater<size_t>(given, 1));
  }
  node.output().shape = output;
  if (!sizes_differ(input.elements(), output.elements())) return kSuccess;
  if (rest_axis != kUnknown) output[rest_axis] = kUnknown;
  return invalid("the shape %s can't become %s", input.text().c_str(), output.text().c_str());
}

Status infer_reshape(NodeRef node) { return apply(node.attributes<ReshapeAttributes>(), node); }

Status infer_reshape_to(NodeRef node) {
  const Value& sizes = node.input(1);
  ReshapeAttributes target{sizes.shape.elements(), {}};
  if (target.rank != kUnknown && target.rank > kMaxRank) {
    return invalid("the new shape has %zu dimensions, more than %zu", target.rank, kMaxRank);
  }
  node.output().shape = PartialShape::of_length(target.rank);
  if (target.rank == kUnknown || !has_contents(sizes)) return kSuccess;
  for (size_t axis = 0; axis < target.rank; ++axis) {
    const auto size = number_at(sizes, axis);
    if (size < ReshapeAttributes::kRest) return invalid("size %zu of the new shape is %" PRId64, axis, size);
    target.sizes[axis] =
        size == 0 && !node.attributes<ReshapeToAttributes>().allows_zero ? ReshapeAttributes::size_of_axis(axis) : size;
  }
  return apply(target, node);
}

Status infer_expand_dims(RankedNode node) {
  const Shape& input = node.input().shape;
  const auto& listed = node.attributes<AxisList>();
  const size_t added = node.has_input(1) ? node.input(1).shape.elements() : listed.count;
  node.output().shape = PartialShape::unranked();
  if (added == kUnknown) return kSuccess;
  const size_t rank = add_sizes(input.rank, added);
  if (rank > kMaxRank) return invalid("it makes %zu dimensions, above the limit of %zu", rank, kMaxRank);
  Shape output = Shape::unknown(rank);
  Axes axes;
  WEEBILL_TRY(axes.find(listed, node, 1, rank));
  for (size_t axis = 0, next = 0; axes.is_known && axis < rank; ++axis)
    output[axis] = axes.is_listed[axis] ? 1 : input[next++];
  node.output().shape = output;
  return kSuccess;
}

Status infer_squeeze(RankedNode node) {
  const Shape& input = node.input().shape;
  Axes axes{.merges_repeats = true};
  WEEBILL_TRY(axes.find(node.attributes<AxisList>(), node, 1, input.rank));
  node.output().shape = PartialShape::unranked();
  if (!axes.is_known || (axes.list.rank == 0 && !input.is_known())) return kSuccess;
  Shape output;
  for (size_t axis = 0; axis < input.rank; ++axis) {
    if (axes.is_listed[axis] && sizes_differ(input[axis], 1)) {
      return invalid("the input is %s, and axis %zu is not of size 1", input.text().c_str(), axis);
    }
    if (axes.list.rank == 0 ? input[axis] != 1 : !axes.is_listed[axis]) output.push(input[axis]);
  }
  node.output().shape = output;
  return kSuccess;
}

Status infer_flatten(NodeRef node) {
  const Shape* input = node.input().shape.ranked();
  const auto& [count, cuts] = node.attributes<AxisList>();
  Shape output = Shape::unknown(count + 1);
  for (size_t part = 0, begin = 0; input != nullptr && part <= count; ++part) {
    const size_t end =
        part == count ? input->rank : static_cast<size_t>(cuts[part]) + (cuts[part] < 0 ? input->rank : 0);
    if (end < begin || end > input->rank)
      return invalid("the input is %s, and lacks the axis to flatten at", input->text().c_str());
    output[part] = input->product(std::exchange(begin, end), end);
  }
  node.output().shape = output;
  return kSuccess;
}

/// `list` is the role of a second input, if there is one.
constexpr Op reshaping(ShapeRule infer, uint8_t list = 0, Status (*check)(NodeRef) = check_directed_move) {
  return {.inputs = {kData, list},
          .traits = kOnlyReshapes,
          .check = check,
          .infer = infer,
          .lower = lower_to<CopyStep>,
          .quantization = always<Quantization::kSelects>};
}

}  // namespace

constinit decltype(kCopy) kCopy(reshaping(infer_same_shape));
constinit decltype(kReshape) kReshape(reshaping(infer_reshape));
constinit decltype(kReshapeTo) kReshapeTo(reshaping(infer_reshape_to, kReadForShape));
constinit decltype(kExpandDims) kExpandDims(reshaping(infer_expand_dims, kReadForShape | kOptional));
constinit decltype(kSqueeze) kSqueeze(reshaping(infer_squeeze, kReadForShape | kOptional));
constinit decltype(kFlatten) kFlatten(reshaping(infer_flatten, 0, check_flatten));

constinit decltype(kReinterpret) kReinterpret({
    .traits = kIsView,
    .check = check_reinterpret,
    .infer = infer_same_shape,
    .lower = lower_to<CopyStep>,
    .quantization = always<Quantization::kNever>,
    .permute = permute_nothing,
});

}  // namespace weebill::graph
