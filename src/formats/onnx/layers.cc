// Convolution, pooling, matrix products and normalization.
#include <numeric>

#include "builder/windows.h"
#include "formats/onnx/call.h"
#include "graph/primitives/max_indices.h"
#include "graph/primitives/normalize.h"

namespace weebill::formats::onnx {
namespace {

Sliding sliding_of(Call& c, const Integers& kernel) {
  const size_t count = kernel.size();
  const Integers strides = c.integers("strides", Integers(count, 1));
  const Integers dilations = c.integers("dilations", Integers(count, 1));
  const size_t automatic = c.choice("auto_pad", {"NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"});
  Integers pads = c.integers("pads", Integers(2 * count));
  if (automatic != 0) pads.assign(2 * count, 0);
  if (strides.size() != count || dilations.size() != count || pads.size() != 2 * count)
    refuse("its strides, dilations or pads don't suit a window of ", count, " axes");
  Sliding sliding{{}, static_cast<Sliding::Same>(automatic % 3)};
  for (size_t axis = 0; axis < count; ++axis)
    sliding.axes.push_back({kernel[axis], strides[axis], dilations[axis], pads[axis], pads[count + axis]});
  sliding.validate();
  return sliding;
}

Sliding sliding_of(Call& c, Tensor filter) {
  c.ignore({"kernel_shape"});
  Integers kernel;
  for (size_t axis = 2; axis < filter.rank(); ++axis) kernel.push_back(filter.size(static_cast<int64_t>(axis)));
  return sliding_of(c, kernel);
}

Results deconvolution(Call& c) {
  Sliding sliding = sliding_of(c, c[1]);
  const size_t count = sliding.axes.size();
  const Integers extras = c.integers("output_padding", Integers(count));
  const Integers sizes = c.integers("output_shape");
  if (extras.size() != count || (!sizes.empty() && sizes.size() < count))
    refuse("its output_padding or output_shape doesn't suit its window");
  for (size_t index = 0; index < count; ++index) {
    Sliding::Axis& axis = sliding.axes[index];
    const int64_t extra = std::clamp<int64_t>(extras[index], 0, INT32_MAX);
    if (!sizes.empty() || sliding.same != Sliding::Same::kNo) {
      int64_t total = axis.reach() + extra - axis.stride;
      if (!sizes.empty()) {
        total += std::min<int64_t>(c[0].size(static_cast<int64_t>(index) + 2), INT32_MAX) * axis.stride -
                 std::clamp<int64_t>(sizes[sizes.size() - count + index], 0, INT32_MAX);
      }
      axis.before = total < 0 ? 0 : sliding.same == Sliding::Same::kMoreAfter ? total / 2 : total - total / 2;
      axis.after = total - axis.before;
    }
    axis.after -= extra;
  }
  // From [groups × inputs, outputs, taps] to [groups × outputs, taps, inputs].
  const int64_t groups = c.integer("group", 1);
  if (groups < 1) refuse("it has ", groups, " groups");
  const Tensor filter =
      flatten(transpose(reshape(c[1], {groups, c[1].size(0) / groups, c[1].size(1), -1}), {0, 2, 3, 1}), {2});
  Integers filter_sizes = {filter.size(0)};
  for (const Sliding::Axis& axis : sliding.axes) filter_sizes.push_back(axis.taps);
  filter_sizes.push_back(-1);
  return to_channels_first(
      deconvolve(to_channels_last(c[0], count + 2), reshape(filter, filter_sizes), c[2], sliding, groups), count + 2);
}

Tensor pooling(Call& c, Pooling kind, Tensor x) {
  const Sliding sliding = sliding_of(c, c.required("kernel_shape").integers);
  const size_t rank = sliding.axes.size() + 2;
  return to_channels_first(pool(kind, to_channels_last(x, rank), sliding, c.flag("ceil_mode")), rank);
}

Results max_pooling(Call& c) {
  const Tensor maxima = pooling(c, Pooling::kMaximum, c[0]);
  graph::MaxIndicesAttributes attributes{{}, c.flag("storage_order") ? 1U : 0U};
  if (!c.wants(1)) return maxima;
  Sliding sliding = sliding_of(c, c.integers("kernel_shape"));
  sliding.settle(to_channels_last(c[0], sliding.axes.size() + 2));
  if (sliding.same != Sliding::Same::kNo) unsupported("indices with SAME padding and a stride need a fixed size");
  std::ranges::transform(sliding.axes, attributes.axes, [](const Sliding::Axis& axis) {
    return graph::MaxIndicesAttributes::Axis{static_cast<size_t>(axis.taps), static_cast<size_t>(axis.stride),
                                             static_cast<size_t>(axis.dilation), static_cast<size_t>(axis.before)};
  });
  return Tensors{maxima, apply(graph::kMaxIndices, attributes, {c[0], maxima}, Type{Element::kInt64})};
}

Results lp_pooling(Call& c) {
  const auto p = static_cast<double>(c.integer("p", 2));
  return power(pooling(c, Pooling::kSum, power(unary(xnn_unary_abs, c[0]), p)), 1 / p);
}

/// The axes from `first` on.
Integers axes_from(Tensor x, int64_t first) {
  const auto rank = static_cast<int64_t>(x.rank());
  if (first < -rank || first > rank) refuse("axis ", first, " lies outside the ", rank, " dimensions");
  Integers axes(first < 0 ? -first : rank - first);
  std::iota(axes.begin(), axes.end(), rank - static_cast<int64_t>(axes.size()));
  return axes;
}

Results gemm(Call& c) {
  const Tensor a = !c.flag("transA") || c[0].shape().has_rank(1) ? c[0]
                   : c[0].shape().has_rank()                     ? transpose_matrices(c[0])
                                                                 : transpose(c[0], {1, 0});
  const float alpha = c.real("alpha", 1);
  const float beta = c.real("beta", 1);
  const bool is_transposed = !c.flag("transB");
  const bool is_bias = c[2] && alpha == 1 && beta == 1 && c[2].shape().has_rank(1) && c[1].shape().is_known() &&
                       c[1].rank() == 2 && c[2].shape().size(0) == c[1].shape().size(is_transposed ? 1 : 0);
  const bool is_dense = a.type().is_float() && c[1].shape().elements() != 0;
  if (is_dense && is_bias) return fully_connect(a, c[1], c[2], is_transposed);
  Tensor y = is_dense ? fully_connect(a, c[1], {}, is_transposed)
                      : matrix_multiply(a, is_transposed ? c[1] : transpose(c[1], {1, 0}));
  if (alpha != 1) y = y * alpha;
  return c[2] && beta != 0 ? y + (beta == 1 ? c[2] : c[2] * beta) : y;
}

/// x × scale + shift, where those two go with the axes from the second on.
Tensor scale_channels(Tensor x, Tensor scale, Tensor shift) {
  if (!scale.shape().has_rank(1)) return x * scale + shift;
  if (!x.shape().has_rank()) return reshape(scale_channels(flatten(x, {1, 2}), scale, shift), shape_of(x));
  return x * along_axis(scale, x, 1) + along_axis(shift, x, 1);
}

Results batch_normalization(Call& c) {
  c.ignore({"momentum", "spatial"});
  if (c.flag("training_mode") || c.wants(1)) unsupported("training mode is not supported");
  const Tensor scale = c[1] / unary(xnn_unary_square_root, c[4] + c.real("epsilon", 1e-5F));
  return scale_channels(c[0], scale, c[2] - c[3] * scale);
}

Tensor normalize(Call& c, Tensor x, int64_t axis, bool centres, Tensor scale = {}, Tensor shift = {}) {
  c.ignore({"stash_type"});
  if (x.shape().is_last_axis(axis)) axis = -1;
  const graph::NormalizeAttributes attributes{static_cast<int32_t>(std::clamp<int64_t>(axis, INT32_MIN, INT32_MAX)),
                                              c.real("epsilon", 1e-5F), centres ? 1U : 0U};
  const auto is_row = [&](Tensor vector) {
    return !vector || (axis == -1 && vector.shape().has_rank(1) && vector.shape().size(0) != 1);
  };
  if (is_row(scale) && is_row(shift)) return apply(graph::kNormalize, attributes, {x, scale, shift});
  const Tensor scaled = apply(graph::kNormalize, attributes, {x, {}, {}}) * scale;
  return shift ? scaled + shift : scaled;
}

Results layer_normalization(Call& c) {
  const int64_t axis = c.integer("axis", -1);
  const Tensor y = normalize(c, c[0], axis, true, c[1], c[2]);
  if (!c.wants(1) && !c.wants(2)) return y;
  const Tensor mean = reduce(Reduction::kMean, c[0], axes_from(c[0], axis));
  const Tensor variance = reduce(Reduction::kMean, unary(xnn_unary_square, c[0] - mean), axes_from(c[0], axis));
  return Tensors{y, mean, unary(xnn_unary_reciprocal_square_root, variance + c.real("epsilon", 1e-5F))};
}

Results group_normalization(Call& c) {
  const int64_t count = c.integer("num_groups", 0);
  if (count < 1) refuse("it has ", count, " groups");
  const Tensor groups = normalize(c, reshape(c[0], {0, count, -1}), -1, true);
  // Before opset 21, the scale and the bias are for each group.
  if (c.opset < 21) return reshape(scale_channels(groups, c[1], c[2]), shape_of(c[0]));
  return scale_channels(reshape(groups, shape_of(c[0])), c[1], c[2]);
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
                           c.real("alpha", 1e-4F) / static_cast<float>(size), c.real("beta", 0.75F));
}

constexpr Translation kTranslations[] = {
    {"AveragePool",
     [](Call& c) -> Results {
       return pooling(c, c.flag("count_include_pad") ? Pooling::kAverageWithPadding : Pooling::kAverage, c[0]);
     }},
    {"BatchNormalization", batch_normalization},
    {"Conv", [](Call& c) -> Results { return convolution(c, c[0], c[1], c[2]); }},
    {"ConvTranspose", deconvolution},
    {"Einsum", translate_einsum},
    {"Gemm", gemm},
    {"GlobalAveragePool", [](Call& c) -> Results { return reduce(Reduction::kMean, c[0], axes_from(c[0], 2)); }},
    {"GlobalMaxPool", [](Call& c) -> Results { return reduce(Reduction::kMaximum, c[0], axes_from(c[0], 2)); }},
    {"GroupNormalization", group_normalization},
    {"InstanceNormalization",
     [](Call& c) -> Results { return scale_channels(normalize(c, c[0], 2, true), c[1], c[2]); }},
    {"LayerNormalization", layer_normalization},
    {"LpNormalization", lp_normalization},
    {"LpPool", lp_pooling},
    {"LRN", local_response},
    {"MatMul", [](Call& c) -> Results { return matrix_multiply(c[0], c[1]); }},
    {"MaxPool", max_pooling},
    {"RMSNormalization", [](Call& c) -> Results { return normalize(c, c[0], c.integer("axis", -1), false, c[1]); }},
};

}  // namespace

std::span<const Translation> layer_translations() { return kTranslations; }

Tensor convolution(Call& call, Tensor x, Tensor filter, Tensor bias) {
  const Sliding sliding = sliding_of(call, filter);
  const size_t rank = filter.rank();
  return to_channels_first(
      convolve(to_channels_last(x, rank), to_channels_last(filter, rank), bias, sliding, call.integer("group", 1)),
      rank);
}

Tensor along_axis(Tensor vector, Tensor x, int64_t axis) {
  if (vector.shape().elements() == 1) return reshape(vector, Integers());
  if (axis == -1) return vector;
  Integers sizes(axes_from(x, axis).size(), 1);
  if (sizes.empty()) refuse("axis ", axis, " lies outside the ", x.rank(), " dimensions");
  sizes[0] = -1;
  return reshape(vector, sizes);
}

}  // namespace weebill::formats::onnx
