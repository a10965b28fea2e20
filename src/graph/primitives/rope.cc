#include "graph/primitives/rope.h"

#include "dispatch/families.h"
#include "graph/primitives/support/checks.h"
#include "graph/step.h"
#include "operators/attention/rope.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) { return require_one_type(node, {Element::kFloat, Element::kHalf}); }

Status infer(RankedNode node) {
  const Shape& input = node.input().shape;
  const Shape& weights = node.input(1).shape;
  node.output().shape = input;
  if (!node.has_input(2)) {
    const size_t tokens = input[1] == kUnknown ? kUnknown : std::max(input[1], weights.from_end(1));
    return require_shape("the tensor of weights", weights, {tokens, input[3]});
  }
  Shape output = input.first(3);
  for (const size_t index : {1, 2}) {
    const Shape& table = node.input(index).shape;
    const size_t width = table.from_end(0);
    if (table.rank == 0 || table.rank > 4 || leaves_remainder(input[3], 2) ||
        sizes_differ(width, weights.from_end(0)) ||
        (sizes_differ(width, input[3]) && sizes_differ(width, divide_size(input[3], 2))))
      return invalid("cosines or sines of the shape %s don't suit the input's, %s", table.text().c_str(),
                     input.text().c_str());
    WEEBILL_TRY(broadcast(output, table.first(table.rank - 1), output));
  }
  output.push(input[3]);
  node.output().shape = output;
  return kSuccess;
}

void rotate_broadcasting(ShapedNode node, const Threads& threads) {
  const RankedValue output = node.output();
  const RopeKernels& kernels = families::kRope.best();
  const RopeKernel kernel = output.type.element == Element::kHalf ? kernels.f16 : kernels.f32;
  const size_t bytes = output.type.bytes();
  const size_t pairs = output.shape[3] / 2;
  const size_t second_half = node.input(1).shape.from_end(0) == pairs ? 0 : pairs * bytes;
  size_t strides[3][3];
  for (size_t index = 0; index < 3; ++index) {
    const Shape& shape = node.input(index).shape;
    for (size_t depth = 1, stride = shape.from_end(0) * bytes; depth < 4; stride *= shape.from_end(depth++))
      strides[index][3 - depth] = shape.from_end(depth) == 1 ? 0 : stride;
  }
  // Neighbours that share their angles take one call.
  const size_t together = strides[1][2] == 0 && strides[2][2] == 0 ? output.shape[2] : 1;
  threads.for_ranges(output.shape[0] * output.shape[1], output.shape[2] * (pairs / 2 + 8), [&](Range lines) {
    for (size_t line = lines.begin; line < lines.end; ++line) {
      const std::byte* firsts[3];
      for (size_t index = 0; index < 3; ++index)
        firsts[index] = at(node.input(index).data,
                           line / output.shape[1] * strides[index][0] + line % output.shape[1] * strides[index][1]);
      for (size_t row = 0; row < output.shape[2]; row += together) {
        const std::byte* const cosines = firsts[1] + row * strides[1][2];
        const std::byte* const sines = firsts[2] + row * strides[2][2];
        kernel(together, pairs, firsts[0] + row * strides[0][2],
               {{cosines, cosines + second_half}, {sines, sines + second_half}},
               at(output.data, (line * output.shape[2] + row) * 2 * pairs * bytes));
      }
    }
  });
}

class RopeStep final : public OperatorStep<Rope> {
  Status create(NodeRef node, const Settings& /*settings*/) override {
    return op_.create(node.output().type.element == Element::kHalf ? &RopeKernels::f16 : &RopeKernels::f32,
                      node.output().type.bytes());
  }

  Status reshape(ShapedNode node) override {
    const Shape& input = node.input().shape;
    return node.has_input(2) ? kSuccess : op_.reshape(input[0], input[1], input[2], input[3]);
  }

  Status setup(ShapedNode node) override {
    return node.has_input(2) ? kSuccess : op_.setup(node.input().data, node.input(1).data, node.output().data);
  }

  Status run(ShapedNode node, const Threads& threads) override {
    node.has_input(2) ? rotate_broadcasting(node, threads) : op_.run(threads);
    return kSuccess;
  }
};

}  // namespace

constinit decltype(kRope) kRope({
    .inputs = {kData, kData, kOptional},
    .input_rank = 4,
    .check = check,
    .infer = infer,
    .lower = lower_to<RopeStep>,
});

}  // namespace weebill::graph
