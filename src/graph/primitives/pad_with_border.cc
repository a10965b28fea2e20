#include "graph/primitives/pad_with_border.h"

#include "graph/primitives/support/axis_map.h"
#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) {
  WEEBILL_TRY(require_indices(node, {1, 3}));
  return node.has_input(2) && node.input(2).type != node.input().type ? refuse_types(node) : require_movable(node);
}

Status find_padding(RankedNode node, int64_t (&before)[kMaxRank], Shape& shape) {
  constexpr int64_t kMost = int64_t{1} << 60;
  const Shape& input = node.input().shape;
  const RankedValue pads = node.input(1);
  if (leaves_remainder(pads.shape.elements(), 2)) return invalid("it has an odd number of paddings");
  if (node.has_input(2) && sizes_differ(node.input(2).shape.elements(), 1)) return invalid("its value is no scalar");
  const size_t count = divide_size(pads.shape.elements(), 2);
  Axes axes;
  WEEBILL_TRY(axes.find(node.attributes<BorderAttributes>().axes, node, 3, input.rank));
  WEEBILL_TRY(axes.require_count(count, input.rank));
  shape = axes.is_known ? input : Shape::unknown(input.rank);
  for (size_t index = 0; axes.is_known && index < count; ++index) {
    const size_t axis = axes.list[index];
    shape[axis] = kUnknown;
    if (!has_contents(pads) || input[axis] == kUnknown) continue;
    before[axis] = std::clamp(number_at(pads, index), -kMost, kMost);
    const int64_t after = std::clamp(number_at(pads, count + index), -kMost, kMost);
    const int64_t length = static_cast<int64_t>(input[axis]) + before[axis] + after;
    const int64_t kept = length - std::max<int64_t>(before[axis], 0) - std::max<int64_t>(after, 0);
    if (length < 0 || (length > 0 && kept <= 0 && node.attributes<BorderAttributes>().border != Border::kConstant)) {
      return invalid("the input is %s, and axis %zu is too short for its padding", input.text().c_str(), axis);
    }
    shape[axis] = to_size(length);
  }
  return kSuccess;
}

Status infer(RankedNode node) {
  int64_t before[kMaxRank] = {};
  Shape shape;
  WEEBILL_TRY(find_padding(node, before, shape));
  node.output().shape = shape;
  return kSuccess;
}

size_t index_within(Border border, int64_t index, int64_t length) {
  if (index >= 0 && index < length) return index;
  if (border == Border::kConstant) return AxisMap::kOutside;
  if (border == Border::kEdge || length == 1) return std::clamp<int64_t>(index, 0, length - 1);
  const int64_t period = border == Border::kWrap ? length : border == Border::kReflect ? 2 * length - 2 : 2 * length;
  const int64_t phase = (index % period + period) % period;
  return phase < length ? phase : period - phase - (border == Border::kSymmetric ? 1 : 0);
}

class PadStep final : public MapStep {
  Status reshape(ShapedNode node) override {
    int64_t before[kMaxRank] = {};
    Shape shape;
    WEEBILL_TRY(find_padding(node, before, shape));
    fill_[0] = node.input().type.zero_point;
    if (node.has_input(2)) std::memcpy(fill_, node.input(2).data, node.input().type.bytes());
    return map_.plan(node.input(), shape, [&](size_t axis, size_t index) {
      // Negative padding is cropped off first.
      const int64_t first = std::max<int64_t>(-before[axis], 0);
      const int64_t end =
          std::min(static_cast<int64_t>(node.input().shape[axis]), static_cast<int64_t>(shape[axis]) - before[axis]);
      const size_t place = index_within(node.attributes<BorderAttributes>().border,
                                        static_cast<int64_t>(index) - before[axis] - first, end - first);
      return place == AxisMap::kOutside ? place : first + place;
    });
  }
};

}  // namespace

constinit decltype(kPadWithBorder) kPadWithBorder({
    .inputs = {kData, kReadForShape, kReadForShape | kOptional, kReadForShape | kOptional},
    .check = check,
    .infer = infer,
    .lower = lower_to<PadStep>,
    .permute = permute_axes<BorderAttributes>,
});

}  // namespace weebill::graph
