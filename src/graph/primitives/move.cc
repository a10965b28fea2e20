#include "graph/primitives/move.h"

#include "base/float_mode.h"
#include "graph/primitives/support/checks.h"
#include "graph/step.h"
#include "operators/elementwise/tensor_type.h"
#include "operators/move/move.h"
#include "operators/move/pad.h"
#include "operators/validation.h"

namespace weebill::graph {
namespace {

/// Also settles a rank that was unknown.
Status require_rank(NodeRef node, size_t rank) {
  Shape& shape = node.input().shape;
  if (!shape.has_rank()) shape = Shape::unknown(rank);
  return require_shape("the input", shape, Shape::unknown(rank));
}

template <class Operator>
class MoveStep : public OperatorStep<Operator> {
  Status create(NodeRef node, const Settings& /*settings*/) final {
    return this->op_.create(node.output().type.bytes());
  }
};

Status check_transpose(NodeRef node) {
  const auto& [rank, order] = node.attributes<TransposeAttributes>();
  WEEBILL_TRY(require_nonzero("num_dims", rank));
  for (size_t axis = 0; axis < rank; ++axis) {
    if (std::count(order, order + rank, axis) != 1) return invalid("the permutation must list axis %zu once", axis);
  }
  return require_movable(node);
}

Status infer_transpose(NodeRef node) {
  const auto& [rank, order] = node.attributes<TransposeAttributes>();
  WEEBILL_TRY(require_rank(node, rank));
  node.output().shape = {};
  for (size_t axis = 0; axis < rank; ++axis) node.output().shape.push(node.input().shape[order[axis]]);
  return kSuccess;
}

class TransposeStep final : public MoveStep<Transpose> {
  Status reshape(NodeRef node) override {
    const auto& [rank, order] = node.attributes<TransposeAttributes>();
    return op_.reshape(rank, node.input().shape.sizes, order);
  }
};

Status check_shuffle(NodeRef node) {
  WEEBILL_TRY(require_nonzero("groups", node.attributes<ShuffleAttributes>().groups));
  return require_movable(node);
}

Status infer_shuffle(NodeRef node) {
  const auto [axis, groups] = node.attributes<ShuffleAttributes>();
  const Shape& shape = node.output().shape = node.input().shape;
  if (axis < shape.rank && !leaves_remainder(shape[axis], groups)) return kSuccess;
  return invalid("the input is %s, and axis %u has no %u even groups", shape.text().c_str(), axis, groups);
}

bool permute_shuffle(NodeRef node, TransposeAttributes& order) {
  uint32_t& axis = node.attributes<ShuffleAttributes>().axis;
  if (axis >= order.rank) return false;
  axis = static_cast<uint32_t>(order.order[axis]);
  return true;
}

class ShuffleStep final : public MoveStep<Transpose> {
  Status reshape(NodeRef node) override {
    const auto [axis, groups] = node.attributes<ShuffleAttributes>();
    const Shape& in = node.input().shape;
    const Shape grouped{in.product(0, axis), groups, in[axis] / groups, in.product(axis + 1, in.rank)};
    constexpr size_t kSwapMiddle[] = {0, 2, 1, 3};
    return op_.reshape(grouped.rank, grouped.sizes, kSwapMiddle);
  }
};

Status check_slice(NodeRef node) {
  WEEBILL_TRY(require_nonzero("num_dims", node.attributes<SliceAttributes>().rank));
  return require_movable(node);
}

Status infer_slice(NodeRef node) {
  const auto& [rank, offsets, sizes] = node.attributes<SliceAttributes>();
  WEEBILL_TRY(require_rank(node, rank));
  const Shape& input = node.input().shape;
  node.output().shape = {};
  for (size_t axis = 0; axis < rank; ++axis) {
    if (offsets[axis] > input[axis] || sizes[axis] > input[axis] - offsets[axis]) {
      return invalid("the input is %s, and axis %zu can't give %zu elements from %zu", input.text().c_str(), axis,
                     sizes[axis], offsets[axis]);
    }
    const size_t rest = input[axis] == kUnknown ? kUnknown : input[axis] - offsets[axis];
    node.output().shape.push(sizes[axis] == 0 ? rest : sizes[axis]);
  }
  return kSuccess;
}

class SliceStep final : public MoveStep<Slice> {
  Status reshape(NodeRef node) override {
    const auto& [rank, offsets, sizes] = node.attributes<SliceAttributes>();
    return op_.reshape(rank, node.input().shape.sizes, offsets, sizes);
  }
};

Status check_pad(NodeRef node) {
  using enum Element;
  return require_one_type(node, {kFloat, kHalf, kBFloat16, kInt8, kUint8, kInt32});
}

Status infer_pad(NodeRef node) {
  const auto& pad = node.attributes<PadAttributes>();
  WEEBILL_TRY(require_rank(node, pad.rank));
  Shape shape = node.input().shape;
  for (size_t axis = 0; axis < pad.rank; ++axis) {
    if (!(CheckedSize(pad.before[axis]) + pad.after[axis]).fits())
      return invalid("the padding of axis %zu overflows", axis);
    shape[axis] = add_sizes(shape[axis], pad.before[axis] + pad.after[axis]);
  }
  node.output().shape = shape;
  return kSuccess;
}

bool permute_pad(NodeRef node, TransposeAttributes& order) {
  auto& pad = node.attributes<PadAttributes>();
  const PadAttributes old = pad;
  for (size_t axis = 0; axis < order.rank && pad.rank == order.rank; ++axis) {
    pad.before[order.order[axis]] = old.before[axis];
    pad.after[order.order[axis]] = old.after[axis];
  }
  return pad.rank == order.rank;
}

class PadStep final : public OperatorStep<ConstantPad> {
  Status create(NodeRef node, const Settings& /*settings*/) override {
    const xnn_quantization_params quantization = node.output().type.quantization();
    TensorType type;
    WEEBILL_TRY(type.describe("output", node.output().type.datatype(), &quantization));
    uint32_t element = 0;
    const KernelFloatMode mode;
    type.narrow(1, &node.attributes<PadAttributes>().value, &element);
    return op_.create(type.bytes(), &element);
  }

  Status reshape(NodeRef node) override {
    const auto& pad = node.attributes<PadAttributes>();
    return op_.reshape(pad.rank, node.input().shape.sizes, pad.before, pad.after);
  }
};

Status check_blocks(NodeRef node) {
  const uint32_t size = node.attributes<BlockAttributes>().block_size;
  return size >= 2 ? require_movable(node) : invalid("block_size is %u, and must be at least 2", size);
}

Status refuse_blocks(NodeRef node) {
  return invalid("the input is %s, which blocks of %u don't divide", node.input().shape.text().c_str(),
                 node.attributes<BlockAttributes>().block_size);
}

Status infer_depth_to_space(NodeRef node) {
  const size_t size = node.attributes<BlockAttributes>().block_size;
  const Shape& in = node.input().shape;
  node.output().shape = {in[0], multiply_sizes(in[1], size), multiply_sizes(in[2], size),
                         divide_size(in[3], size * size)};
  return leaves_remainder(in[3], size * size) ? refuse_blocks(node) : kSuccess;
}

Status infer_space_to_depth(NodeRef node) {
  const size_t size = node.attributes<BlockAttributes>().block_size;
  const Shape& in = node.input().shape;
  node.output().shape = {in[0], divide_size(in[1], size), divide_size(in[2], size), multiply_sizes(in[3], size * size)};
  return leaves_remainder(in[1], size) || leaves_remainder(in[2], size) ? refuse_blocks(node) : kSuccess;
}

template <BlockMove::Direction kDirection>
class BlockStep final : public OperatorStep<BlockMove> {
  Status create(NodeRef node, const Settings& /*settings*/) override {
    return op_.create(node.output().type.bytes(), kDirection, node.attributes<BlockAttributes>().block_size);
  }

  Status reshape(NodeRef node) override {
    const Shape& in = node.input().shape;
    return op_.reshape(in[0], in[1], in[2], in[3], nullptr, nullptr, nullptr);
  }
};

}  // namespace

constinit const OpWith<TransposeAttributes> kTranspose{
    {"transpose", OpKind::kTranspose, check_transpose, infer_transpose, lower_to<TransposeStep>, kTakesUnknownRank}};
constinit const OpWith<ShuffleAttributes> kShuffle{
    permutable(permute_shuffle, {"shuffle", OpKind::kOther, check_shuffle, infer_shuffle, lower_to<ShuffleStep>})};
constinit const OpWith<SliceAttributes> kSlice{
    {"slice", OpKind::kOther, check_slice, infer_slice, lower_to<SliceStep>, kTakesUnknownRank}};
constinit const OpWith<PadAttributes> kPad{
    permutable(permute_pad, {"pad", OpKind::kPad, check_pad, infer_pad, lower_to<PadStep>, kTakesUnknownRank})};
constinit const OpWith<BlockAttributes> kDepthToSpace{{"depth to space", OpKind::kOther, check_blocks,
                                                       infer_depth_to_space,
                                                       lower_to<BlockStep<BlockMove::Direction::kDepthToSpace>>, 0, 4}};
constinit const OpWith<BlockAttributes> kSpaceToDepth{{"space to depth", OpKind::kOther, check_blocks,
                                                       infer_space_to_depth,
                                                       lower_to<BlockStep<BlockMove::Direction::kSpaceToDepth>>, 0, 4}};

}  // namespace weebill::graph
