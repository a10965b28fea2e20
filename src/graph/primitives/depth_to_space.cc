#include "graph/primitives/depth_to_space.h"

#include "graph/primitives/support/checks.h"
#include "graph/step.h"
#include "operators/move/move.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) {
  const uint32_t size = node.attributes<BlockAttributes>().block_size;
  return size >= 2 ? require_movable(node) : invalid("block_size is %u, and must be at least 2", size);
}

Status refuse_blocks(NodeRef node) {
  return invalid("the input is %s, which blocks of %u don't divide", node.input().shape.text().c_str(),
                 node.attributes<BlockAttributes>().block_size);
}

Status infer_depth_to_space(RankedNode node) {
  const size_t size = node.attributes<BlockAttributes>().block_size;
  const Shape& in = node.input().shape;
  node.output().shape = {in[0], multiply_sizes(in[1], size), multiply_sizes(in[2], size),
                         divide_size(in[3], size * size)};
  return leaves_remainder(in[3], size * size) ? refuse_blocks(node) : kSuccess;
}

Status infer_space_to_depth(RankedNode node) {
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

  Status reshape(ShapedNode node) override {
    const Shape& in = node.input().shape;
    return op_.reshape(in[0], in[1], in[2], in[3], nullptr, nullptr, nullptr);
  }
};

}  // namespace

constinit decltype(kDepthToSpace) kDepthToSpace({
    .input_rank = 4,
    .check = check,
    .infer = infer_depth_to_space,
    .lower = lower_to<BlockStep<BlockMove::Direction::kDepthToSpace>>,
    .quantization = always<Quantization::kSelects>,
});

constinit decltype(kSpaceToDepth) kSpaceToDepth({
    .input_rank = 4,
    .check = check,
    .infer = infer_space_to_depth,
    .lower = lower_to<BlockStep<BlockMove::Direction::kSpaceToDepth>>,
    .quantization = always<Quantization::kSelects>,
});

}  // namespace weebill::graph
