// Resizing of NHWC images.
#include "builder/einsum.h"
#include "builder/tensorflow.h"
#include "formats/graphdef/call.h"

namespace weebill::formats::graphdef {
namespace {

Results bilinear(Call& c) {
  return resize_bilinear(cast(c[0], Element::kFloat), c[1], c.flag("align_corners"), c.flag("half_pixel_centers"));
}

Results nearest(Call& c) { return resize_nearest(c[0], c[1], c.flag("align_corners"), c.flag("half_pixel_centers")); }

/// One axis of a node's image, in FP32.
struct Side {
  Side(Call& c, Tensor x, int64_t axis) : size(cast(size_of(x, axis), Element::kFloat)) {
    const Tensor count = slice(ensure_shape(c.indices(1), c.builder.list({2})), 0, axis - 1, axis);
    const Tensor wanted = cast(count, Element::kFloat);
    const Tensor corners = minimum(wanted - 1, c.flag("align_corners") ? 1 : 0);
    step = (size - corners) / (wanted - corners);
    outputs = cast(count_to(as_scalar(count)), Element::kFloat);
  }

  Tensor size;
  Tensor step;
  /// 0, 1 and so on.
  Tensor outputs;
};

/// TensorFlow looks its weights up in a table, so this is not the cubic filter of `resize`.
Results bicubic(Call& c) {
  constexpr double kTableSteps = 1024;
  const bool has_half_pixels = c.flag("half_pixel_centers");
  const double a = has_half_pixels ? -0.5 : -0.75;
  Tensor x = ensure_rank(cast(c[0], Element::kFloat), 4);
  for (const int64_t axis : {1, 2}) {
    const Side side(c, x, axis);
    const Tensor place = has_half_pixels ? (side.outputs + 0.5) * side.step - 0.5 : side.outputs * side.step;
    const Tensor base = unary(xnn_unary_floor, place);
    const Tensor rest = unary(xnn_unary_bankers_rounding, (place - base) * kTableSteps) / kTableSteps;
    const Integers later_axes = axis == 1 ? Integers{1, 2} : Integers{1};
    Tensor sum;
    Tensor total;
    for (const double tap : {-1, 0, 1, 2}) {
      const Tensor d = unary(xnn_unary_abs, rest - tap);
      const Tensor inside = maximum(minimum(base + tap, side.size - 1), 0);
      Tensor weight = tap == 0 || tap == 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : (((d - 5) * d + 8) * d - 4) * a;
      if (has_half_pixels) weight = where(equal(inside, base + tap), weight, 0);
      const Tensor term = gather(x, cast(inside, Element::kInt64), axis) * expand_dims(weight, later_axes);
      sum = sum ? sum + term : term;
      total = total ? total + weight : weight;
    }
    x = has_half_pixels ? sum / expand_dims(total, later_axes) : sum;
  }
  return x;
}

/// An output is the mean of what it covers. The last pixel goes on past the border.
Results area(Call& c) {
  Tensor x = ensure_rank(cast(c[0], Element::kFloat), 4);
  for (const int64_t axis : {1, 2}) {
    const Side side(c, x, axis);
    const Tensor starts = cast(count_to(as_scalar(size_of(x, axis))), Element::kFloat);
    const Tensor ends = where(less(starts + 1, side.size), starts + 1, INFINITY);
    const Tensor outputs = expand_dims(side.outputs, {1});
    const Tensor shares = maximum(minimum((outputs + 1) * side.step, ends) - maximum(outputs * side.step, starts), 0);
    x = einsum(axis == 1 ? "oh,nhwc->nowc" : "ow,nhwc->nhoc", {shares / side.step, x});
  }
  return x;
}

constexpr Translation kRows[] = {
    {"ResizeArea", area, true},
    {"ResizeBicubic", bicubic, true},
    {"ResizeBilinear", bilinear, true},
    {"ResizeNearestNeighbor", nearest, true},
};

}  // namespace

Translations resize_operators() { return kRows; }

}  // namespace weebill::formats::graphdef
