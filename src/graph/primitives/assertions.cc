#include "graph/primitives/assertions.h"

#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/copy_step.h"
#include "graph/primitives/support/numbers.h"

namespace weebill::graph {
namespace {

Status require_broadcast(const Shape& shape, const Shape& whole) {
  bool fits = shape.rank <= whole.rank;
  for (size_t depth = 0; depth < shape.rank; ++depth)
    fits &= !sizes_differ(shape.from_end(depth), 1) || !sizes_differ(shape.from_end(depth), whole.from_end(depth));
  return fits ? kSuccess
              : invalid("an input has the shape %s, which doesn't broadcast to %s", shape.text().c_str(),
                        whole.text().c_str());
}

Status infer_ensure_shape(NodeRef node) {
  const auto& [listed, may_broadcast] = node.attributes<EnsureShapeAttributes>();
  const PartialShape& input = node.input().shape;
  const size_t count = node.input(1).shape.elements();
  node.output().shape = input;
  if (count == kUnknown) return kSuccess;
  if (count > kMaxRank) return invalid("it has %zu sizes, above the limit of %zu", count, kMaxRank);
  Shape sizes = Shape::unknown(count);
  for (size_t index = 0; has_contents(node.input(1)) && index < count; ++index) {
    if (const int64_t size = number_at(node.input(1), index); size >= 0) sizes[index] = to_size(size);
  }
  if (may_broadcast != 0) return input.has_rank() ? require_broadcast(*input.ranked(), sizes) : kSuccess;

  Shape wanted = sizes;
  if (listed.count != 0) {
    if (!input.has_rank()) return kSuccess;
    wanted = Shape::unknown(input.least_rank());
    Axes axes;
    WEEBILL_TRY(axes.find(listed, node, SIZE_MAX, wanted.rank));
    WEEBILL_TRY(axes.require_count(count, wanted.rank));
    for (size_t index = 0; index < count; ++index) wanted[axes.list[index]] = sizes[index];
  }
  WEEBILL_TRY(require_shape("an input", input, wanted));
  for (size_t axis = 0; axis < wanted.rank; ++axis)
    wanted[axis] = std::min(wanted[axis], input.size(static_cast<int64_t>(axis)));
  node.output().shape = wanted;
  return kSuccess;
}

Status check_assert(NodeRef node) {
  const Type boolean{Element::kBool};
  const bool fits =
      node.input().type == boolean && node.input(1).type == Type{Element::kUint8} && node.output().type == boolean;
  return fits ? kSuccess : refuse_types(node);
}

Status infer_assert(NodeRef node) {
  node.output().shape = Shape();
  return kSuccess;
}

class AssertStep final : public Step {
  Status run(ShapedNode node, const Threads& /*threads*/) override {
    constexpr size_t kLongest = 1024;
    const auto* conditions = at<uint8_t>(node.input().data);
    *at<uint8_t>(node.output().data) = 1;
    if (std::count(conditions, conditions + node.input().shape.elements(), 0) == 0) return kSuccess;
    const auto length = static_cast<int>(std::min(node.input(1).shape.elements(), kLongest));
    return invalid("%.*s", length, length == 0 ? "" : at<char>(node.input(1).data));
  }
};

}  // namespace

constinit decltype(kEnsureShape) kEnsureShape({
    .inputs = {kData, kReadForShape},
    .traits = kIsView,
    .check = check_directed_move,
    .infer = infer_ensure_shape,
    .lower = lower_to<CopyStep>,
    .quantization = always<Quantization::kSelects>,
    .permute = permute_axes<EnsureShapeAttributes>,
});
constinit decltype(kAssert) kAssert({
    .inputs = {kData, kData},
    .check = check_assert,
    .infer = infer_assert,
    .lower = lower_to<AssertStep>,
    .quantization = always<Quantization::kNever>,
});

}  // namespace weebill::graph
