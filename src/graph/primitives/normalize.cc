#include "graph/primitives/normalize.h"

#include "dispatch/families.h"
#include "graph/primitives/support/checks.h"
#include "graph/step.h"
#include "microkernels/reduction/normalize.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) {
  const auto is_float = [&](ValueId id) {
    return id == kNoValue || node.graph().values[id].type == Type{Element::kFloat};
  };
  const auto& attributes = node.attributes<NormalizeAttributes>();
  if (attributes.broadcasts != 0 && (attributes.axis != -1 || !(node.has_input(1) || node.has_input(2))))
    return invalid("it broadcasts only along the last axis, to a scale or a shift");
  return std::ranges::all_of(node.operands(), is_float) ? kSuccess : refuse_types(node);
}

Status find_width(RankedNode node, size_t& width) {
  const Shape& shape = node.input().shape;
  size_t axis = 0;
  WEEBILL_TRY(resolve_axis(node.attributes<NormalizeAttributes>().axis, shape.rank, axis));
  width = shape.product(axis, shape.rank);
  return kSuccess;
}

Status infer(RankedNode node) {
  size_t width = 0;
  WEEBILL_TRY(find_width(node, width));
  Shape shape = node.input().shape;
  if (node.attributes<NormalizeAttributes>().broadcasts != 0 && !sizes_differ(width, 1))
    width = shape[shape.rank - 1] = node.input(node.has_input(1) ? 1 : 2).shape.elements();
  node.output().shape = shape;
  for (const size_t index : {1, 2}) {
    if (!node.has_input(index) || !sizes_differ(node.input(index).shape.elements(), width)) continue;
    return invalid("its scale or shift is %s, for rows of %zu", node.input(index).shape.text().c_str(), width);
  }
  return kSuccess;
}

class NormalizeStep final : public Step {
  Status reshape(ShapedNode node) override { return find_width(node, width_); }

  Status run(ShapedNode node, const Threads& threads) override {
    const auto& attributes = node.attributes<NormalizeAttributes>();
    const auto floats = [&](size_t index) {
      return node.has_input(index) ? at<float>(node.input(index).data) : nullptr;
    };
    const Normalization normalization{attributes.epsilon, attributes.centres != 0, floats(1), floats(2)};
    if (node.input().shape != node.output().shape) {
      broadcast_rows(node, normalization);
      return kSuccess;
    }
    threads.for_ranges(node.output().shape.elements() / width_, 60 + width_ / 4, [&](Range rows) {
      for (size_t first = rows.begin * width_; first < rows.end * width_; first += width_) {
        kernels_.f32(width_, floats(0) + first, at<float>(node.output().data) + first, normalization);
      }
    });
    return kSuccess;
  }

  void broadcast_rows(ShapedNode node, const Normalization& n) const {
    const size_t length = node.output().shape.from_end(0);
    auto* output = at<float>(node.output().data);
    for (const float& x : std::span(at<float>(node.input().data), node.input().shape.elements())) {
      float unit = 0;
      kernels_.f32(1, &x, &unit, {n.epsilon, n.centres, nullptr, nullptr});
      for (size_t index = 0; index < length; ++index)
        *output++ = unit * (n.scales != nullptr ? n.scales[index] : 1) + (n.shifts != nullptr ? n.shifts[index] : 0);
    }
  }

  const NormalizeKernels& kernels_ = families::kNormalize.best();
  size_t width_ = 0;
};

}  // namespace

constinit decltype(kNormalize) kNormalize({
    .inputs = {kData, kOptional, kOptional},
    .check = check,
    .infer = infer,
    .lower = lower_to<NormalizeStep>,
});

}  // namespace weebill::graph
