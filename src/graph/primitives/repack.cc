#include "graph/primitives/repack.h"

#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/copy_step.h"

namespace weebill::graph {
namespace {

bool is_plain(const Type& type) { return type == Type{type.element}; }

Status check_bitcast(NodeRef node) {
  const Type& from = node.input().type;
  const Type& to = node.output().type;
  const bool fits = is_plain(from) && is_plain(to) && from.is_movable() && to.is_movable() && from.bits() != to.bits();
  return fits ? kSuccess : refuse_types(node);
}

Status infer_bitcast(RankedNode node) {
  const size_t from = node.input().type.bits();
  const size_t to = node.output().type.bits();
  Shape shape = node.input().shape;
  if (from > to ? shape.rank == kMaxRank : shape.rank == 0 || sizes_differ(shape.from_end(0), to / from))
    return invalid("the shape %s doesn't suit elements of %zu bits", shape.text().c_str(), to);
  from > to ? shape.push(from / to) : void(--shape.rank);
  node.output().shape = shape;
  return kSuccess;
}

Status check_nibbles(NodeRef node) {
  const Type& from = node.input().type;
  const Type& to = node.output().type;
  const bool fits =
      is_plain(from) && is_plain(to) && from != to && in_whole_bytes(from.element) == in_whole_bytes(to.element);
  return fits ? kSuccess : refuse_types(node);
}

class NibblesStep final : public Step {
  Status run(ShapedNode node, const Threads& /*threads*/) override {
    const RankedValue input = node.input();
    input.type.bits() == 4 ? unpack_nibbles(input.type.element, input.shape.elements(), input.data, node.output().data)
                           : pack_nibbles(input.shape.elements(), input.data, node.output().data);
    return kSuccess;
  }
};

}  // namespace

constinit decltype(kBitcast) kBitcast({
    .check = check_bitcast,
    .infer = infer_bitcast,
    .lower = lower_to<CopyStep>,
    .quantization = always<Quantization::kNever>,
});

constinit decltype(kNibbles) kNibbles({
    .check = check_nibbles,
    .infer = infer_same_shape,
    .lower = lower_to<NibblesStep>,
    .quantization = always<Quantization::kNever>,
});

}  // namespace weebill::graph
