// Resize and Upsample.
#include "graph/primitives/resize.h"
#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

using graph::ResizeAttributes;

ResizeAttributes::Filter filter_of(Call& c) {
  const size_t filter = c.choice("mode", {"nearest", "linear", "cubic", "bilinear"});
  return static_cast<ResizeAttributes::Filter>(filter == 3 ? 1 : filter);
}

Tensor resized(ResizeAttributes a, Tensors inputs) {
  const Tensor x = inputs[0];
  if (a.axes.count == 0 && x.shape().has_rank()) a.axes = {x.rank(), {0, 1, 2, 3, 4, 5, 6, 7}};
  if (a.filter == ResizeAttributes::Filter::kNearest) return apply(graph::kResize, a, inputs);
  inputs[0] = at_least_fp32(x);
  Tensor y = apply(graph::kResize, a, inputs);
  if (x.type().is_real()) return cast(y, x.element());
  if (x.type().bits() > 16) {
    const Tensor is_exact = less(unary(xnn_unary_abs, inputs[0]), 0x1p24);
    y = where(assertion(is_exact, "it interpolates in FP32, which can't hold integers of 2^24 and above"), y, 0);
  }
  const Clamp range = Type{x.element(), Scaling::kPerTensor}.stored({});
  return cast(clamp(unary(xnn_unary_bankers_rounding, y), range), x.element());
}

/// Before opset 11, it has only scales.
Results scale(Call& c) {
  using enum ResizeAttributes::Rounding;
  Tensor scales = c[1];
  if (const AttributeMessage* listed = c.find("scales")) scales = c.builder.floats(listed->floats);
  if (!scales && c.opset < 7)
    scales = c.builder.floats(std::array{1.0F, 1.0F, c.real("height_scale", 1), c.real("width_scale", 1)});
  const bool may_shrink = reduce(Reduction::kMaximum, less(scales, 1), {}, false, true).number() != 0;
  return resized({{}, filter_of(c), ResizeAttributes::Mapping::kAsymmetric, may_shrink ? kUpIfShrinking : kDown},
                 {c[0], {}, scales, {}});
}

Results resize(Call& c) {
  ResizeAttributes a{axis_list(c.integers("axes")), filter_of(c),
                     static_cast<ResizeAttributes::Mapping>(
                         c.choice("coordinate_transformation_mode",
                                  {"half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners",
                                   "asymmetric", "tf_crop_and_resize", "tf_half_pixel_for_nn"}))};
  a.rounding = static_cast<ResizeAttributes::Rounding>(
      c.choice("nearest_mode", {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"}));
  a.aspect = static_cast<ResizeAttributes::Aspect>(
      c.choice("keep_aspect_ratio_policy", {"stretch", "not_larger", "not_smaller"}));
  a.antialiases = c.flag("antialias") ? 1 : 0;
  a.excludes_outside = c.flag("exclude_outside") ? 1 : 0;
  a.cubic_coefficient = c.real("cubic_coeff_a", -0.75F);
  a.outside_value = c.real("extrapolation_value", 0);
  return resized(a, {c[0], c[1], c[2], c[3]});
}

constexpr Translation kTranslations[] = {
    {"Resize", scale, up_to(10)},
    {"Resize", resize, since(11)},
    {"Upsample", scale},
};

}  // namespace

Translations resize_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
