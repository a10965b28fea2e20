#include "graph/ops/indices.h"

#include "graph/ops/checks.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

Status check_shape_of(NodeRef node) {
  return node.output().type.element == Element::kInt64 ? kSuccess : refuse_types(node);
}

Status infer_shape_of(NodeRef node) {
  node.output().shape = {node.input().shape.rank};
  return kSuccess;
}

class ShapeOfStep final : public Step {
  Status run(NodeRef node, const Threads& /*threads*/) override {
    std::ranges::copy(node.input().shape, at<int64_t>(node.output().data));
    return kSuccess;
  }
};

Status check_range(NodeRef node) {
  WEEBILL_TRY(check_shape_of(node));
  return require_movable(node, 3);
}

int64_t scalar(NodeRef node, size_t input) { return load_unaligned<int64_t>(node.input(input).data); }

Status infer_range(NodeRef node) {
  node.output().shape = {kUnknown};
  for (size_t index = 0; index < 3; ++index) {
    WEEBILL_TRY(require_shape("a bound or the step", node.input(index).shape, {}));
    if (node.input(index).data == nullptr) return kSuccess;
  }
  const int64_t step = scalar(node, 2);
  if (step == 0) return invalid("the step is 0");
  const int64_t low = scalar(node, step > 0 ? 0 : 1);
  const int64_t high = scalar(node, step > 0 ? 1 : 0);
  const size_t distance = low < high ? static_cast<size_t>(high) - low : 0;
  node.output().shape = {std::min(divide_up(distance, step > 0 ? step : -static_cast<size_t>(step)), kUnknown - 1)};
  return kSuccess;
}

class RangeStep final : public Step {
  Status run(NodeRef node, const Threads& /*threads*/) override {
    for (size_t index = 0; index < node.output().shape[0]; ++index) {
      at<uint64_t>(node.output().data)[index] = scalar(node, 0) + index * scalar(node, 2);
    }
    return kSuccess;
  }
};

}  // namespace

constinit const OpWith<NoAttributes> kShapeOf{{"shape", OpKind::kOther, check_shape_of, infer_shape_of,
                                               lower_to<ShapeOfStep>, kReadsOnlyShapes | kTakesUnknownRank}};
constinit const OpWith<NoAttributes> kRange{
    {.name = "range", .check = check_range, .infer = infer_range, .lower = lower_to<RangeStep>, .shape_inputs = 0b111}};

}  // namespace weebill::graph
