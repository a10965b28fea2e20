// The ops that only move elements. Each says where every index of each of its axes comes from.
#include <bit>
#include <cstring>

#include "kernel_sources.h"
#include "plugins/opencl/ops.h"

namespace weebill::opencl {
namespace {

using Axes = std::vector<MovedAxis>;

bool is_evenly_spaced(const MovedAxis& axis, int64_t step) {
  return axis.sources[0] >= 0 && std::ranges::adjacent_find(axis.sources, [&](int64_t a, int64_t b) {
                                   return b != a + step;
                                 }) == axis.sources.end();
}

/// Takes pairs of neighbours as one element, for as long as they lie together on both sides. Gives an element's bytes.
size_t widen(Axes& axes, int64_t& offset, size_t bytes) {
  constexpr size_t kWidest = 16;
  const auto is_even = [](int64_t number) { return number < 0 || number % 2 == 0; };
  const auto is_aligned = [&](const MovedAxis& axis) {
    return is_even(axis.stride) && std::ranges::all_of(axis.sources, is_even);
  };
  MovedAxis& inner = axes.back();
  for (; bytes < kWidest && inner.stride == 1 && is_evenly_spaced(inner, 1) && is_even(std::ssize(inner.sources)) &&
         is_even(inner.sources[0]) && is_even(offset) && std::all_of(axes.begin(), axes.end() - 1, is_aligned);
       bytes *= 2) {
    inner.sources.resize(inner.sources.size() / 2);
    std::iota(inner.sources.begin(), inner.sources.end(), inner.sources[0] / 2);
    for (MovedAxis& axis : std::span(axes).first(axes.size() - 1)) {
      axis.stride /= 2;
      for (int64_t& source : axis.sources) source = source < 0 ? source : source / 2;
    }
    offset /= 2;
  }
  return bytes;
}

/// Those of a copy of the tensor.
Axes axes_of(const Sizes& shape) {
  Axes axes;
  for (const int64_t stride : strides_of(shape)) axes.push_back(strided(shape[axes.size()], stride));
  return axes;
}

/// Gives an axis of the input the output's size, and at each index that of source(index), or the filling for −1.
void choose(Axes& axes, const Node& node, size_t axis, const auto& source) {
  const int64_t stride = strides_of(shape_of(node.input()))[axis];
  axes[axis].sources.resize(node.output().shape[node.output().rank - axes.size() + axis]);
  for (int64_t index = 0; int64_t& offset : axes[axis].sources) {
    const int64_t chosen = source(index++);
    offset = chosen < 0 ? -1 : chosen * stride;
  }
}

void move_input(const Node& node, Plan& plan, const Axes& axes, uint64_t filling = 0) {
  move(plan, plan.read(node.input()).buffer, plan.write(node).buffer, element_bytes(node.input()), axes, 0, filling);
}

/// As the transposition of the input in another `shape`.
void permute(const Node& node, Plan& plan, const Sizes& shape, const Sizes& order) {
  const Axes own = axes_of(shape);
  Axes axes;
  for (const int64_t axis : order) axes.push_back(own[axis]);
  move_input(node, plan, axes);
}

void plan_transpose(const Node& node, Plan& plan) { permute(node, plan, shape_of(node.input()), node.list(0)); }

void plan_shuffle(const Node& node, Plan& plan) {
  const int64_t groups = node.integer(1);
  const int64_t each = node.input().shape[node.integer(0)] / groups;
  Axes axes = axes_of(shape_of(node.input()));
  choose(axes, node, node.integer(0), [&](int64_t index) { return index % groups * each + index / groups; });
  move_input(node, plan, axes);
}

template <bool kIsToSpace>
void plan_blocks(const Node& node, Plan& plan) {
  const int64_t side = node.integer(0);
  const Sizes deep = shape_of(kIsToSpace ? node.input() : node.output());
  const int64_t channels = deep[3] / (side * side);
  permute(node, plan,
          kIsToSpace ? Sizes{deep[0], deep[1], deep[2], side, side, channels}
                     : Sizes{deep[0], deep[1], side, deep[2], side, channels},
          {0, 1, 3, 2, 4, 5});
}

/// Expanding too.
void plan_tile(const Node& node, Plan& plan) {
  Axes axes = axes_of(shape_of(node.input()));
  for (size_t axis = 0; axis < axes.size(); ++axis)
    choose(axes, node, axis, [&](int64_t index) { return index % node.input().shape[axis]; });
  for (size_t axis = node.output().rank - axes.size(); axis-- > 0;)
    axes.insert(axes.begin(), strided(node.output().shape[axis], 0));
  move_input(node, plan, axes);
}

void plan_slice(const Node& node, Plan& plan) {
  const Sizes starts = numbers_in<int64_t>(node.input(1));
  const Sizes steps = node.has_input(4) ? numbers_in<int64_t>(node.input(4)) : Sizes(starts.size(), 1);
  Axes axes = axes_of(shape_of(node.input()));
  for (size_t entry = 0; const size_t axis : node.axes(0, 3, starts.size())) {
    const int64_t length = node.input().shape[axis];
    const int64_t first = std::clamp<int64_t>(starts[entry] + (starts[entry] < 0 ? length : 0), 0, length - 1);
    choose(axes, node, axis, [&](int64_t index) { return first + index * steps[entry]; });
    ++entry;
  }
  move_input(node, plan, axes);
}

void plan_gather(const Node& node, Plan& plan) {
  const size_t axis = axis_of(node.input(), node.integer(0));
  const int64_t length = node.input().shape[axis];
  Axes axes = axes_of(shape_of(node.input()));
  const Sizes own = std::exchange(axes[axis].sources, {});
  for (const int64_t index : numbers_in<int64_t>(node.input(1))) {
    if (index < -length || index >= length)
      throw Error("the index " + std::to_string(index) + " lies outside an axis of " + std::to_string(length));
    axes[axis].sources.push_back(own[index < 0 ? index + length : index]);
  }
  move_input(node, plan, axes);
}

void plan_pad(const Node& node, Plan& plan) {
  const Tensor& x = node.input();
  Axes axes = axes_of(shape_of(x));
  for (size_t axis = 0; const int64_t before : node.list(1)) {
    choose(axes, node, axis, [&](int64_t index) { return index - before < x.shape[axis] ? index - before : -1; });
    ++axis;
  }
  const auto value = static_cast<float>(node.real(0));
  const float lowest = x.type == weebill_type_int8 ? INT8_MIN : 0;
  const auto step = [&] {
    return std::clamp(
        std::nearbyint(value * (1 / x.quantization.scale)) + static_cast<float>(x.quantization.zero_point), lowest,
        lowest + UINT8_MAX);
  };
  move_input(node, plan, axes, is_byte(x) ? static_cast<int64_t>(step()) : std::bit_cast<uint32_t>(value));
}

enum class Border : uint8_t { kConstant, kReflect, kSymmetric, kEdge, kWrap };

/// Where a place that may lie outside an axis of that length is taken from.
int64_t within(Border border, int64_t place, int64_t length) {
  if (place >= 0 && place < length) return place;
  if (border == Border::kConstant || length <= 0) return -1;
  if (border == Border::kEdge || length == 1) return std::clamp<int64_t>(place, 0, length - 1);
  const int64_t period = border == Border::kWrap ? length : 2 * length - (border == Border::kReflect ? 2 : 0);
  const int64_t phase = (place % period + period) % period;
  return phase < length ? phase : period - phase - (border == Border::kSymmetric ? 1 : 0);
}

void plan_border(const Node& node, Plan& plan) {
  const Sizes amounts = numbers_in<int64_t>(node.input(1));
  Axes axes = axes_of(shape_of(node.input()));
  for (size_t entry = 0; const size_t axis : node.axes(1, 3, amounts.size() / 2)) {
    // A negative amount crops first.
    const int64_t before = amounts[entry];
    const int64_t first = std::max<int64_t>(-before, 0);
    const int64_t length =
        node.input().shape[axis] - first + std::min<int64_t>(amounts[amounts.size() / 2 + entry++], 0);
    choose(axes, node, axis, [&](int64_t index) {
      const int64_t place = within(static_cast<Border>(node.integer(0)), index - std::max<int64_t>(before, 0), length);
      return place < 0 ? place : first + place;
    });
  }
  uint64_t filling = node.input().quantization.zero_point;
  if (node.has_input(2) && count_of(node.input(2)) != 0)
    std::memcpy(&filling, node.input(2).data, element_bytes(node.input()));
  move_input(node, plan, axes, filling);
}

void plan_concatenation(const Node& node, Plan& plan) {
  const size_t axis = axis_of(node.output(), node.integer(0));
  const Sizes strides = strides_of(shape_of(node.output()));
  int64_t done = 0;
  for (const Tensor* part : std::span(node.inputs, node.input_count)) {
    Axes axes = axes_of(shape_of(*part));
    for (size_t index = 0; index < axes.size(); ++index) axes[index].stride = strides[index];
    move(plan, plan.read(*part).buffer, plan.write(node).buffer, element_bytes(*part), axes, done * strides[axis]);
    done += part->shape[axis];
  }
}

void plan_split(const Node& node, Plan& plan) {
  const size_t axis = axis_of(node.input(), node.integer(0));
  Axes axes = axes_of(shape_of(node.input()));
  for (size_t part = 0; part < node.output_count; ++part) {
    choose(axes, node, axis,
           [&](int64_t index) { return static_cast<int64_t>(part) * node.output().shape[axis] + index; });
    move(plan, plan.read(node.input()).buffer, plan.write(node, part).buffer, element_bytes(node.input()), axes);
  }
}

void plan_view(const Node& node, Plan& plan) { plan.share(node.output(), node.input()); }

bool moves(const Node& node) { return element_bytes(node.input()) <= sizeof(uint64_t); }
bool has_constant(const Node& node, size_t input) { return !node.has_input(input) || node.input(input).is_constant; }

constexpr Op kOps[] = {
    {"concatenate", moves, planned_by<plan_concatenation>},
    {"copy", moves, planned_by<plan_view>},
    {"depth_to_space", moves, planned_by<plan_blocks<true>>},
    {"ensure_shape", moves, planned_by<plan_view>},
    {"expand", moves, planned_by<plan_tile>},
    {"expand_dims", moves, planned_by<plan_view>},
    {"flatten", moves, planned_by<plan_view>},
    {"gather", [](const Node& node) { return moves(node) && has_constant(node, 1) && node.integer(1) == 0; },
     planned_by<plan_gather>},
    {"pad", [](const Node& node) { return has_reals(node.input()) && node.input().type != weebill_type_float16; },
     planned_by<plan_pad>},
    {"pad_with_border", [](const Node& node) { return moves(node) && has_constant(node, 2); }, planned_by<plan_border>},
    {"reinterpret", moves, planned_by<plan_view>},
    {"reshape", moves, planned_by<plan_view>},
    {"reshape_to", moves, planned_by<plan_view>},
    {"shuffle", moves, planned_by<plan_shuffle>},
    {"slice", moves, planned_by<plan_slice>},
    {"space_to_depth", moves, planned_by<plan_blocks<false>>},
    {"split", moves, planned_by<plan_split>},
    {"squeeze", moves, planned_by<plan_view>},
    {"tile", moves, planned_by<plan_tile>},
    {"transpose", moves, planned_by<plan_transpose>},
};

}  // namespace

Sizes strides_of(const Sizes& shape) {
  Sizes strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), int64_t{1}, std::multiplies());
  return strides;
}

MovedAxis strided(int64_t size, int64_t stride) {
  MovedAxis axis{Sizes(size)};
  for (int64_t index = 0; index < size; ++index) axis.sources[index] = index * stride;
  return axis;
}

void move(Plan& plan, const Buffer& input, const Buffer& output, size_t bytes_each, Axes axes, int64_t offset,
          uint64_t filling) {
  if (axes.empty()) axes = {strided(1, 1)};
  int64_t count = 1;
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    if (axis->stride == 0) axis->stride = count;
    count *= std::ssize(axis->sources);
  }
  if (count == 0) return;
  cl_uint4 pattern;
  for (size_t done = 0; done < sizeof(pattern); done += bytes_each)
    std::memcpy(reinterpret_cast<char*>(&pattern) + done, &filling, bytes_each);
  constexpr const char* kUnits[] = {"uchar", "ushort", "uint", "uint2", "uint4"};
  const char* const unit = kUnits[std::countr_zero(widen(axes, offset, bytes_each))];

  std::vector<cl_int4> described;
  std::vector<cl_int> tables;
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    described.push_back(ints(std::ssize(axis->sources), std::ssize(tables), axis->stride));
    tables.insert(tables.end(), axis->sources.begin(), axis->sources.end());
  }
  const int64_t rows = std::accumulate(described.begin() + 1, described.end(), int64_t{1},
                                       [](int64_t all, cl_int4 axis) { return all * axis.s[0]; });
  plan.launch({sources::move, "move", {{"UNIT", unit}}}, {described[0].s[0], rows, 1}, input, output,
              plan.table(described), plan.table(tables), ints(std::ssize(described), rows, offset), pattern);
}

std::span<const Op> move_ops() { return kOps; }

}  // namespace weebill::opencl
