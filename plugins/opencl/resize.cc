// Resizing to the nearest element, and linear interpolation.
#include "kernel_sources.h"
#include "plugins/opencl/ops.h"

namespace weebill::opencl {
namespace {

enum Attribute : uint8_t { kFilter = 0, kMapping = 1, kRounding = 2, kAspect = 3, kAntialiases = 4, kAxes = 8 };
enum Mapping : uint8_t {
  kHalfPixel,
  kSymmetric,
  kPytorch,
  kAlignCorners,
  kAsymmetric,
  kCrop,
  kHalfPixelUp,
  kFirstInFp32
};

struct ResizedAxis {
  size_t axis;
  double from;
  double to;
  double scale;

  /// Where an index of the output lies in the input.
  double place(int64_t mapping, double x) const {
    if (mapping >= kFirstInFp32) {
      const double corners = mapping - kFirstInFp32 >= 2 && to > 1 ? 1 : 0;
      const double shift = (mapping - kFirstInFp32) % 2 != 0 ? 0.5 : 0;
      return static_cast<float>(x + shift) * (static_cast<float>(from - corners) / static_cast<float>(to - corners));
    }
    if (mapping == kAsymmetric || mapping == kHalfPixelUp) return (x + (mapping == kHalfPixelUp ? 0.5 : 0)) / scale;
    if (to <= 1 && (mapping == kPytorch || mapping == kAlignCorners)) return 0;
    if (mapping == kAlignCorners) return x * (from - 1) / (to - 1);
    return (mapping == kSymmetric ? from / 2 * (1 - to / (scale * from)) : 0) + ((x + 0.5) / scale - 0.5);
  }

  int64_t nearest(const Node& node, int64_t index) const {
    const double exact = static_cast<float>(place(node.integer(kMapping), static_cast<double>(index)));
    const double rounded[] = {std::ceil(exact - 0.5), std::floor(exact + 0.5), std::floor(exact), std::ceil(exact),
                              scale < 1 ? std::ceil(exact) : std::floor(exact)};
    return static_cast<int64_t>(std::clamp(rounded[node.integer(kRounding)], 0.0, from - 1));
  }
};

/// Those that change.
std::vector<ResizedAxis> resized_axes(const Node& node) {
  const bool has_sizes = node.has_input(3) && count_of(node.input(3)) != 0;
  const std::vector<double> given = numbers_in<double>(node.input(has_sizes ? 3 : 2));
  std::vector<ResizedAxis> axes;
  for (size_t index = 0; const size_t axis : node.axes(kAxes, SIZE_MAX, given.size())) {
    const auto from = static_cast<double>(node.input().shape[axis]);
    const ResizedAxis resized{axis, from, static_cast<double>(node.output().shape[axis]),
                              given[index++] / (has_sizes ? from : 1)};
    if (resized.scale != 1 || node.integer(kMapping) == kFirstInFp32 + 3) axes.push_back(resized);
  }
  return axes;
}

void plan_nearest(const Node& node, Plan& plan) {
  const Sizes strides = strides_of(shape_of(node.input()));
  std::vector<MovedAxis> axes;
  for (const int64_t size : shape_of(node.output())) axes.push_back(strided(size, strides[axes.size()]));
  for (const ResizedAxis& resized : resized_axes(node)) {
    for (int64_t index = 0; int64_t& source : axes[resized.axis].sources)
      source = resized.nearest(node, index++) * strides[resized.axis];
  }
  move(plan, plan.read(node.input()).buffer, plan.write(node).buffer, element_bytes(node.input()), axes);
}

/// Each axis takes a pass.
void plan_linear(const Node& node, Plan& plan) {
  std::vector<ResizedAxis> axes = resized_axes(node);
  if (axes.empty())
    axes.push_back({0, static_cast<double>(node.input().shape[0]), static_cast<double>(node.input().shape[0]), 1});
  Sizes shape = shape_of(node.input());
  Operand x = plan.read(node.input());
  for (const ResizedAxis& resized : axes) {
    const int64_t length = std::exchange(shape[resized.axis], static_cast<int64_t>(resized.to));
    std::vector<cl_float2> places(shape[resized.axis]);
    for (double index = 0; cl_float2 & each : places) {
      const double place =
          resized.scale == 1 ? index : std::clamp(resized.place(node.integer(kMapping), index), 0.0, resized.from - 1);
      each = {{static_cast<float>(std::floor(place)), static_cast<float>(place - std::floor(place))}};
      ++index;
    }
    const Operand y =
        &resized == &axes.back() ? plan.write(node) : Operand{plan.scratch(product(shape), sizeof(float))};
    const int64_t outer = product(std::span(shape).first(resized.axis));
    const int64_t inner = product(std::span(shape).subspan(resized.axis + 1));
    plan.launch({sources::columns, "interpolate", {{"IN", x.type}, {"OUT", y.type}}},
                {divide_up(inner, plan.settings.tuning.lanes), outer * std::ssize(places), 1}, x.buffer, y.buffer,
                plan.table(places), ints(outer, length, inner, std::ssize(places)), x.input_coding(),
                y.output_coding());
    x = y;
  }
}

void plan_resize(const Node& node, Plan& plan) {
  (node.integer(kFilter) == 0 ? plan_nearest : plan_linear)(node, plan);
}

bool resizes(const Node& node) {
  const bool is_linear = node.integer(kFilter) == 1 && node.integer(kAntialiases) == 0 && maps_reals(node);
  return node.integer(kMapping) != kCrop && node.integer(kAspect) == 0 &&
         element_bytes(node.input()) <= sizeof(uint64_t) && (node.integer(kFilter) == 0 || is_linear);
}

constexpr Op kOps[] = {{"resize", resizes, planned_by<plan_resize>}};

}  // namespace

std::span<const Op> resize_ops() { return kOps; }

}  // namespace weebill::opencl
