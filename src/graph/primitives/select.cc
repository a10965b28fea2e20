#include "graph/primitives/select.h"

#include "graph/primitives/support/axis_map.h"
#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"
#include "operators/move/strided_move.h"

namespace weebill::graph {
namespace {

/// Writes a dense output from an input that is read at any strides.
class StridedRead final : public StridedMove {
 public:
  /// All count elements.
  Status reshape(const Value& output, const size_t* strides, size_t offset) {
    WEEBILL_TRY(create(output.type.bytes()));
    const Shape& shape = output.shape;
    MoveAxis axes[kMaxRank];
    for (size_t axis = 0; axis < shape.rank; ++axis)
      axes[axis] = {shape[axis], strides[axis], shape.product(axis + 1, shape.rank)};
    plan({axes, shape.rank}, offset);
    return kSuccess;
  }
};

class MapStep : public Step {
  Status run(NodeRef node, const Threads& threads) final {
    map_.run(node.input().data, &fill_, node.output().data, threads);
    return kSuccess;
  }

 protected:
  AxisMap map_;
  uint64_t fill_ = 0;
};

bool lists_are_ready(NodeRef node) {
  bool result = true;
  node.for_each_input([&](size_t index, ValueId) { result &= index == 0 || has_contents(node.input(index)); });
  return result;
}

Status check(NodeRef node) {
  WEEBILL_TRY(require_indices(node, {1, 2, 3, 4}));
  return require_movable(node);
}

struct Slicing {
  int64_t starts[kMaxRank] = {};
  int64_t steps[kMaxRank] = {1, 1, 1, 1, 1, 1, 1, 1};
  Shape shape;

  Status find(NodeRef node) {
    const Shape& input = node.input().shape;
    const size_t count = node.input(1).shape.elements();
    Axes axes;
    WEEBILL_TRY(axes.find(node, 3, input.rank, count));
    shape = axes.is_known() ? input : Shape::unknown(input.rank);
    for (size_t index = 0; axes.is_known() && index < count; ++index) {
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
      starts[axis] = place(number_at(node.input(1), index), 0);
      steps[axis] = step;
      const int64_t distance = place(number_at(node.input(2), index), step > 0 ? 0 : -1) - starts[axis];
      shape[axis] = divide_up(std::max<int64_t>(step > 0 ? distance : -distance, 0), std::abs(step));
    }
    return kSuccess;
  }
};

Status infer_slice(NodeRef node) {
  Slicing slicing;
  WEEBILL_TRY(slicing.find(node));
  node.output().shape = slicing.shape;
  return kSuccess;
}

template <bool kUsesKernels>
class SliceStep final : public Step {
  Status reshape(NodeRef node) override {
    Slicing s;
    WEEBILL_TRY(s.find(node));
    is_mapped_ = !kUsesKernels || std::ranges::min(s.steps) < 0;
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

  Status setup(NodeRef node) override {
    return is_mapped_ ? kSuccess : read_.setup(node.input().data, node.output().data);
  }

  Status run(NodeRef node, const Threads& threads) override {
    is_mapped_ ? map_.run(node.input().data, nullptr, node.output().data, threads) : read_.run(threads);
    return kSuccess;
  }

  bool is_mapped_ = false;
  StridedRead read_;
  AxisMap map_;
};

/// Sizes or counts, as far as they are known.
Status read_sizes(const Value& list, Shape& sizes) {
  const size_t count = list.shape.elements();
  if (count != kUnknown && count > kMaxRank)
    return invalid("it makes %zu dimensions, above the limit of %zu", count, kMaxRank);
  sizes = Shape::unknown(count);
  for (size_t axis = 0; has_contents(list) && axis < count; ++axis) {
    if (number_at(list, axis) < 0) return invalid("the size of axis %zu is negative", axis);
    sizes[axis] = to_size(number_at(list, axis));
  }
  return kSuccess;
}

Status infer_expand(NodeRef node) {
  Shape& output = node.output().shape;
  WEEBILL_TRY(read_sizes(node.input(1), output));
  return output.has_rank() ? broadcast(node.input().shape, output, output) : kSuccess;
}

class ExpandStep final : public OperatorStep<StridedRead> {
  Status reshape(NodeRef node) override {
    const size_t rank = node.output().shape.rank;
    size_t strides[kMaxRank];
    for (size_t depth = 0, stride = 1; depth < rank; stride *= node.input().shape.from_end(depth++)) {
      strides[rank - 1 - depth] = node.input().shape.from_end(depth) == 1 ? 0 : stride;
    }
    return op_.reshape(node.output(), strides, 0);
  }
};

Status infer_tile(NodeRef node) {
  Shape counts;
  WEEBILL_TRY(read_sizes(node.input(1), counts));
  Shape shape = node.input().shape;
  if (sizes_differ(counts.rank, shape.rank)) return invalid("it has %zu counts for %zu axes", counts.rank, shape.rank);
  for (size_t axis = 0; axis < shape.rank; ++axis) shape[axis] = multiply_sizes(shape[axis], counts[axis]);
  node.output().shape = shape;
  return kSuccess;
}

class TileStep final : public MapStep {
  Status reshape(NodeRef node) override {
    return map_.plan(node.input(), node.output().shape,
                     [&](size_t axis, size_t index) { return index % node.input().shape[axis]; });
  }
};

Status check_pad(NodeRef node) {
  WEEBILL_TRY(require_indices(node, {1, 3}));
  return node.has_input(2) && node.input(2).type != node.input().type ? refuse_types(node) : require_movable(node);
}

Status find_padding(NodeRef node, int64_t (&before)[kMaxRank], Shape& shape) {
  constexpr int64_t kMost = int64_t{1} << 60;
  const Shape& input = node.input().shape;
  const Value& pads = node.input(1);
  if (leaves_remainder(pads.shape.elements(), 2)) return invalid("it has an odd number of paddings");
  if (node.has_input(2) && sizes_differ(node.input(2).shape.elements(), 1)) return invalid("its value is no scalar");
  const size_t count = divide_size(pads.shape.elements(), 2);
  Axes axes;
  WEEBILL_TRY(axes.find(node, 3, input.rank, count));
  shape = axes.is_known() ? input : Shape::unknown(input.rank);
  for (size_t index = 0; axes.is_known() && index < count; ++index) {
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

Status infer_pad(NodeRef node) {
  int64_t before[kMaxRank] = {};
  return find_padding(node, before, node.output().shape);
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
  Status reshape(NodeRef node) override {
    int64_t before[kMaxRank] = {};
    Shape shape;
    WEEBILL_TRY(find_padding(node, before, shape));
    fill_ = node.input().type.zero_point;
    if (node.has_input(2)) std::memcpy(&fill_, node.input(2).data, node.input().type.bytes());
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

Owned<Step> lower_plain_slice() { return lower_to<SliceStep<false>>(); }

constinit const OpWith<AxisList> kStridedSlice{{.name = "slice",
                                                .check = check,
                                                .infer = infer_slice,
                                                .lower = lower_to<SliceStep<true>>,
                                                .optional_inputs = 0b11000,
                                                .shape_inputs = 0b11110,
                                                .permute = permute_axis_list}};
constinit const OpWith<NoAttributes> kExpand{
    {.name = "expand", .check = check, .infer = infer_expand, .lower = lower_to<ExpandStep>, .shape_inputs = 0b10}};
constinit const OpWith<NoAttributes> kTile{
    {.name = "tile", .check = check, .infer = infer_tile, .lower = lower_to<TileStep>, .shape_inputs = 0b10}};
constinit const OpWith<BorderAttributes> kPadWithBorder{{.name = "pad",
                                                         .check = check_pad,
                                                         .infer = infer_pad,
                                                         .lower = lower_to<PadStep>,
                                                         .optional_inputs = 0b1100,
                                                         .shape_inputs = 0b1110,
                                                         .permute = permute_axis_list}};

}  // namespace weebill::graph
