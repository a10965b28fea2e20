#include "graph/primitives/indices.h"

#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

Status check_indices(NodeRef node) { return is_index(node.output().type) ? kSuccess : refuse_types(node); }

Status infer_shape_of(NodeRef node) {
  const size_t rank = node.attributes<TransposeAttributes>().rank;
  node.output().shape = {node.input().shape.rank};
  return rank == 0 ? kSuccess : require_shape("the input", node.input().shape, Shape::unknown(rank));
}

bool permute_shape_of(NodeRef node, TransposeAttributes& order) {
  auto& own = node.attributes<TransposeAttributes>();
  if (own.rank != 0) return false;
  own = std::exchange(order, {});
  return true;
}

class ShapeOfStep final : public Step {
  Status run(NodeRef node, const Threads& /*threads*/) override {
    const auto& [rank, order] = node.attributes<TransposeAttributes>();
    const Shape& shape = node.input().shape;
    for (size_t axis = 0; axis < shape.rank; ++axis) {
      set_number(node.output(), axis, static_cast<int64_t>(shape[rank == 0 ? axis : order[axis]]));
    }
    return kSuccess;
  }
};

Status check_range(NodeRef node) {
  return has_numbers(node.output().type) ? require_movable(node, 3) : refuse_types(node);
}

size_t count_steps(int64_t start, int64_t limit, int64_t step) {
  const auto [low, high] = step > 0 ? std::pair(start, limit) : std::pair(limit, start);
  return low < high
             ? to_size((static_cast<uint64_t>(high) - low - 1) / (step > 0 ? step : -static_cast<uint64_t>(step)) + 1)
             : 0;
}

size_t count_steps(double start, double limit, double step) {
  return to_size(std::max<int64_t>(convert_number<int64_t>(std::ceil((limit - start) / step)), 0));
}

Status infer_range(NodeRef node) {
  node.output().shape = {kUnknown};
  for (size_t index = 0; index < 3; ++index) {
    if (sizes_differ(node.input(index).shape.elements(), 1)) return invalid("a bound or the step is no scalar");
    if (node.input(index).data == nullptr) return kSuccess;
  }
  return with_wide_type(node.output().type, [&]<class Wide>(Wide) {
    const Wide step = number_at<Wide>(node.input(2));
    if (step == 0) return invalid("the step is 0");
    node.output().shape = {count_steps(number_at<Wide>(node.input(0)), number_at<Wide>(node.input(1)), step)};
    return kSuccess;
  });
}

class RangeStep final : public Step {
  Status run(NodeRef node, const Threads& /*threads*/) override {
    with_wide_type(node.output().type, [&]<class Wide>(Wide) {
      const Wide start = number_at<Wide>(node.input(0));
      const Wide step = number_at<Wide>(node.input(2));
      for (size_t index = 0; index < node.output().shape[0]; ++index)
        set_number(node.output(), index, static_cast<Wide>(start + uint64_t{index} * step));
    });
    return kSuccess;
  }
};

Status check_max_indices(NodeRef node) {
  return has_numbers(node.input().type) && node.input(1).type == node.input().type ? check_indices(node)
                                                                                   : refuse_types(node);
}

Status infer_max_indices(NodeRef node) {
  const Shape& input = node.input().shape;
  const Shape& pooled = node.input(1).shape;
  node.output().shape = pooled;
  const bool fits = input.rank >= 3 && input.rank <= 5 && pooled.rank == input.rank &&
                    !shapes_differ(input.first(2), pooled.first(2));
  return fits ? kSuccess : invalid("%s is no pooling of %s", pooled.text().c_str(), input.text().c_str());
}

class MaxIndicesStep final : public Step {
  Status run(NodeRef node, const Threads& threads) override {
    const Shape& shape = node.output().shape;
    const size_t pixels = shape.product(2, shape.rank);
    threads.for_ranges(shape.elements(), 100, [&](Range some) {
      for (size_t position = some.begin; position < some.end; ++position) {
        const size_t plane = position / pixels * node.input().shape.product(2, shape.rank);
        set_number(node.output(), position, static_cast<int64_t>(plane + find(node, position, 2, plane, 0)));
      }
    });
    return kSuccess;
  }

  /// The first place in the window, within its plane, that holds the maximum. The axes before `axis` have been chosen.
  static size_t find(NodeRef node, size_t position, size_t axis, size_t offset, size_t place) {
    const Shape& input = node.input().shape;
    const Shape& output = node.output().shape;
    if (axis == input.rank) {
      const auto element = number_at<double>(node.input(), offset);
      return element == number_at<double>(node.input(1), position) || std::isnan(element) ? place : kUnknown;
    }
    const auto& attributes = node.attributes<MaxIndicesAttributes>();
    const auto [taps, stride, dilation, pad_before] = attributes.axes[axis - 2];
    const WindowAxis window{input[axis], output[axis], taps, stride, dilation, pad_before};
    const size_t index = position / output.product(axis + 1, output.rank) % output[axis];
    const size_t inner = input.product(axis + 1, input.rank);
    const size_t step = attributes.is_column_major != 0 ? input.product(2, axis) : inner;
    for (Range inside = window.inside_taps(index); inside.begin < inside.end; ++inside.begin) {
      const size_t source = window.input_index(index, inside.begin);
      const size_t found = find(node, position, axis + 1, offset + source * inner, place + source * step);
      if (found != kUnknown) return found;
    }
    return kUnknown;
  }
};

}  // namespace

constinit const OpWith<TransposeAttributes> kShapeOf{
    permutable(permute_shape_of, {"shape", OpKind::kOther, check_indices, infer_shape_of, lower_to<ShapeOfStep>,
                                  kReadsOnlyShapes | kTakesUnknownRank})};
constinit const OpWith<NoAttributes> kRange{{.name = "range",
                                             .check = check_range,
                                             .infer = infer_range,
                                             .lower = lower_to<RangeStep>,
                                             .traits = kTakesUnknownRank,
                                             .shape_inputs = 0b111}};
constinit const OpWith<MaxIndicesAttributes> kMaxIndices{
    {"max indices", OpKind::kOther, check_max_indices, infer_max_indices, lower_to<MaxIndicesStep>}};

}  // namespace weebill::graph
