// The normalizations.
#include "formats/onnx/operators/operators.h"
#include "graph/primitives/gather.h"
#include "graph/primitives/normalize.h"

namespace weebill::formats::onnx {
namespace {

/// A vector is a batch with one channel.
Tensor channels_of(Tensor x) {
  if (x.shape().least_rank() >= 2) return size_of(x, 1);
  const Tensor one = x.builder().list({1});
  return apply(graph::kGather, {0, 0}, {concatenate({shape_of(x), one}), one});
}

/// x × scale + shift, where those two have a number for each channel.
Tensor scale_channels(Tensor x, Tensor scale, Tensor shift) {
  const Tensor channels = channels_of(x);
  return x * along_axis(ensure_shape(scale, channels), x, 1) + along_axis(ensure_shape(shift, channels), x, 1);
}

Results batch_normalization(Call& c) {
  c.ignore({"momentum"});
  if (c.flag("training_mode") || c.wants(1)) unsupported("training mode is not supported");
  const auto like_scale = [&](size_t input) { return cast(ensure_shape(c[input], shape_of(c[1])), c[0].element()); };
  const Tensor scale = like_scale(1) / unary(xnn_unary_square_root, like_scale(4) + c.real("epsilon", 1e-5F));
  const Tensor shift = like_scale(2) - like_scale(3) * scale;
  // Before opset 9, each element of an image may have numbers of its own.
  if (c.flag("spatial", true) || scale.shape().has_rank(1)) return scale_channels(c[0], scale, shift);
  return c[0] * ensure_shape(scale, slice(shape_of(c[0]), 0, 1)) + shift;
}

Tensor mean_of(Tensor x, Tensor axes, bool defaults_to_all = false) {
  return reduce(Reduction::kMean, x, axes, true, defaults_to_all);
}

Tensor normalize(Call& c, Tensor x, int64_t axis, bool centres, Tensor scale = {}, Tensor shift = {}) {
  c.ignore({"stash_type"});
  if (x.shape().is_last_axis(axis)) axis = -1;
  const graph::NormalizeAttributes attributes{static_cast<int32_t>(std::clamp<int64_t>(axis, INT32_MIN, INT32_MAX)),
                                              c.real("epsilon", 1e-5F), centres ? 1U : 0U};
  const auto is_row = [&](Tensor vector) {
    return !vector || (vector.type().is_float() && axis == -1 && vector.shape().has_rank(1) &&
                       graph::sizes_differ(vector.shape().size(0), 1));
  };
  const bool has_kernel = x.type().is_float();
  if (has_kernel && is_row(scale) && is_row(shift)) return apply(graph::kNormalize, attributes, {x, scale, shift});
  Tensor y = x;
  if (has_kernel) {
    y = apply(graph::kNormalize, attributes, {x, {}, {}});
  } else {
    if (centres) y = x - mean_of(x, axes_from(x, axis));
    y = y / unary(xnn_unary_square_root, mean_of(y * y, axes_from(x, axis)) + attributes.epsilon);
  }
  if (scale) y = cast(y, scale.element()) * ensure_within(scale, x);
  return shift ? y + ensure_within(shift, x) : y;
}

Results layer_normalization(Call& c) {
  const int64_t axis = c.integer("axis", -1);
  const Tensor y = normalize(c, c[0], axis, true, c[1], c[2]);
  if (!c.wants(1) && !c.wants(2)) return y;
  const Tensor mean = mean_of(c[0], axes_from(c[0], axis));
  const Tensor variance = mean_of(unary(xnn_unary_square, c[0] - mean), axes_from(c[0], axis));
  const Element stashed = c.element("stash_type", Element::kFloat);
  return Tensors{y, cast(mean, stashed),
                 cast(unary(xnn_unary_reciprocal_square_root, variance + c.real("epsilon", 1e-5F)), stashed)};
}

Results mean_variance_normalization(Call& c) {
  // It was experimental before opset 9.
  const Tensor axes =
      c.opset >= 9 ? c.builder.list(c.integers("axes", {0, 2, 3})) : axes_from(c[0], c.flag("across_channels") ? 1 : 2);
  const Tensor centred = c[0] - mean_of(c[0], axes, true);
  if (c.opset < 9 && !c.flag("normalize_variance", true)) return centred;
  return centred / (unary(xnn_unary_square_root, mean_of(centred * centred, axes, true)) + c.real("epsilon", 1e-9F));
}

Results scale_image(Call& c) {
  const AttributeMessage* const bias = c.find("bias");
  return add_bias(c[0] * c.real("scale", 1),
                  bias != nullptr ? cast(c.builder.floats(bias->floats), c[0].element()) : Tensor());
}

Results rms_normalization(Call& c) { return normalize(c, c[0], c.integer("axis", -1), false, c[1]); }

Results group_normalization(Call& c) {
  const int64_t count = c.integer("num_groups", 0);
  if (count < 1) refuse("it has ", count, " groups");
  const Tensor divisor = c.builder.list({count});
  const Tensor x = ensure_size(c[0], 1, size_of(c[0], 1) / divisor * divisor);
  const Tensor groups = normalize(c, reshape(x, {0, count, -1}), -1, true);
  // Before opset 21, the scale and the bias are for each group.
  if (c.opset < 21) return reshape(scale_channels(groups, c[1], c[2]), shape_of(x));
  Tensor y = reshape(groups, shape_of(x));
  if (x.shape().size(1) != kUnknown) y = ensure_size(y, 1, size_of(x, 1));
  return scale_channels(y, c[1], c[2]);
}

Results lp_normalization(Call& c) {
  const auto p = static_cast<double>(c.integer("p", 2));
  const Tensor norms =
      power(reduce(Reduction::kSum, power(unary(xnn_unary_abs, c[0]), p), {c.integer("axis", -1)}), 1 / p);
  return c[0] / where(equal(norms, 0), 1, norms);
}

Results local_response(Call& c) {
  const int64_t size = std::max<int64_t>(c.integer("size", 0), -1);
  return normalize_locally(c[0], 1, size < 1 ? -1 : (size - 1) / 2, size / 2, c.real("bias", 1),
                           c.real("alpha", 1e-4F) / static_cast<double>(size), c.real("beta", 0.75F));
}

constexpr Translation kTranslations[] = {
    {"BatchNormalization", batch_normalization},
    {"GroupNormalization", group_normalization},
    {"InstanceNormalization",
     [](Call& c) -> Results { return scale_channels(normalize(c, c[0], 2, true), c[1], c[2]); }},
    {"LayerNormalization", layer_normalization, {}, Halves::kOnlyFirstOutput},
    {"LpNormalization", lp_normalization},
    {"LRN", local_response},
    {"MeanVarianceNormalization", mean_variance_normalization},
    {"RMSNormalization", rms_normalization, {}, Halves::kLikeSecondInput},
    // This was experimental.
    {"ImageScaler", scale_image, up_to(9)},
    // ONNX Runtime's name for it.
    {"SimplifiedLayerNormalization", rms_normalization, {}, Halves::kLikeSecondInput},
};

}  // namespace

Translations normalization_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
