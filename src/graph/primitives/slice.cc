#include "graph/primitives/slice.h"

#include <cinttypes>

#include "graph/primitives/support/axis_map.h"
#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/primitives/support/strided_read.h"

namespace weebill::graph {
namespace {

using enum SliceAttributes::Bounds;

bool lists_are_ready(NodeRef node) {
  bool result = true;
  node.for_each_input([&](size_t index, ValueId) { result &= index == 0 || has_contents(node.input(index)); });
  return result;
}

struct Slicing {
  int64_t starts[kMaxRank] = {};
  int64_t steps[kMaxRank] = {1, 1, 1, 1, 1, 1, 1, 1};
  Shape shape;

  Status find(RankedNode node) {
    const auto& [listed, bounds] = node.attributes<SliceAttributes>();
    const Shape& input = node.input().shape;
    const size_t count = node.input(1).shape.elements();
    Axes axes;
    if (bounds == kChecked) WEEBILL_TRY(require_shape("the input", input, Shape::unknown(listed.count)));
    WEEBILL_TRY(axes.find(listed, node, 3, input.rank));
    WEEBILL_TRY(axes.require_count(count, input.rank));
    shape = axes.is_known ? input : Shape::unknown(input.rank);
    for (size_t index = 0; axes.is_known && index < count; ++index) {
      const size_t axis = axes.list[index];
      if (sizes_differ(node.input(2).shape.elements(), count) ||
          (node.has_input(4) && sizes_differ(node.input(4).shape.elements(), count))) {
        return invalid("its starts, ends and steps differ in number");
      }
      shape[axis] = kUnknown;
      if (!lists_are_ready(node) || input[axis] == kUnknown) continue;
      const auto length = static_cast<int64_t>(input[axis]);
      const int64_t step = std::clamp(node.has_input(4) ? number_at(node.input(4), index) : 1, -length - 1, length + 1);
      if (step == 0) return invalid("a step is 0");
      const auto place = [&](int64_t bound, int64_t lowest) {
        return std::min(std::max(bound < 0 ? bound + length : bound, lowest), step > 0 ? length : length - 1);
      };
      const int64_t start = number_at(node.input(1), index);
      const int64_t end = number_at(node.input(2), index);
      if (bounds == kChecked && (start > length || (end > length && end != INT64_MAX))) {
        return invalid("the input is %s, and axis %zu can't give its elements from %" PRId64 " to %" PRId64,
                       input.text().c_str(), axis, start, end);
      }
      starts[axis] = place(start, step < 0 && bounds == kPython ? -1 : 0);
      steps[axis] = step;
      const int64_t distance = place(end, step > 0 ? 0 : -1) - starts[axis];
      shape[axis] = divide_up(std::max<int64_t>(step > 0 ? distance : -distance, 0), std::abs(step));
    }
    return kSuccess;
  }
};

Status infer(RankedNode node) {
  Slicing slicing;
  WEEBILL_TRY(slicing.find(node));
  node.output().shape = slicing.shape;
  return kSuccess;
}

class SliceStep final : public Step {
  Status reshape(ShapedNode node) override {
    Slicing s;
    WEEBILL_TRY(s.find(node));
    is_mapped_ = std::ranges::min(s.steps) < 0;
    if (is_mapped_) {
      return map_.plan(node.input(), s.shape,
                       [&](size_t axis, size_t index) { return s.starts[axis] + index * s.steps[axis]; });
    }
    size_t strides[kMaxRank];
    size_t offset = 0;
    for (size_t axis = 0; axis < s.shape.rank; ++axis) {
      const size_t stride = node.input().shape.product(axis + 1, s.shape.rank);
      strides[axis] = stride * s.steps[axis];
      offset += stride * s.starts[axis];
    }
    return read_.reshape(node.output(), strides, offset);
  }

  Status setup(ShapedNode node) override {
    return is_mapped_ ? kSuccess : read_.setup(node.input().data, node.output().data);
  }

  Status run(ShapedNode node, const Threads& threads) override {
    is_mapped_ ? map_.run(node.input().data, nullptr, node.output().data, threads) : read_.run(threads);
    return kSuccess;
  }

  bool is_mapped_ = false;
  StridedRead read_;
  AxisMap map_;
};

}  // namespace

constinit decltype(kSlice) kSlice({
    .inputs = {kData, kReadForShape, kReadForShape, kReadForShape | kOptional, kReadForShape | kOptional},
    .check = check_directed_move,
    .infer = infer,
    .lower = lower_to<SliceStep>,
    .quantization = always<Quantization::kSelects>,
    .permute = permute_axes<SliceAttributes>,
});

}  // namespace weebill::graph
