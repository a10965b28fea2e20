// Convolutions, pooling, products and normalization.
#include "builder/einsum.h"
#include "builder/tensorflow.h"
#include "formats/graphdef/call.h"

namespace weebill::formats::graphdef {
namespace {

/// Where a node's channels lie, among so many axes.
struct Layout {
  Layout(Call& c, size_t axes) : rank(axes), is_first(c.has_channels_first()) {}

  Tensor to_last(Tensor x) const { return is_first ? to_channels_last(x, rank) : ensure_rank(x, rank); }
  Tensor back(Tensor x) const { return is_first ? to_channels_first(x, rank) : x; }
  size_t first_of_space() const { return is_first ? 2 : 1; }

  /// From `each` numbers for every axis to those of the axes in space. The others must all be `usual`, as must all
  /// that are missing.
  Integers in_space(std::string_view name, Integers numbers, int64_t usual, size_t each = 1) const {
    if (numbers.empty()) numbers.assign(each * rank, usual);
    if (numbers.size() != each * rank) refuse("its ", name, " has ", numbers.size(), " numbers");
    const auto first = numbers.begin() + static_cast<ptrdiff_t>(each * first_of_space());
    const auto end = first + static_cast<ptrdiff_t>(each * (rank - 2));
    const Integers spatial(first, end);
    numbers.erase(first, end);
    if (numbers != Integers(2 * each, usual)) unsupported("its ", name, " reaches across the batch or the channels");
    return spatial;
  }

  Sliding sliding(Call& c, const Integers& taps, const Integers& all_strides) const {
    const Integers strides = in_space("strides", all_strides, 1);
    const Integers dilations = in_space("dilations", c.integers("dilations"), 1);
    const Integers pads = in_space("explicit_paddings", c.integers("explicit_paddings"), 0, 2);
    const bool is_same = c.choice("padding", {"VALID", "SAME", "EXPLICIT"}) == 1;
    Sliding result{{}, is_same ? Sliding::Same::kMoreAfter : Sliding::Same::kNo};
    for (size_t axis = 0; axis < taps.size(); ++axis)
      result.axes.push_back({taps[axis], strides[axis], dilations[axis], pads[2 * axis], pads[2 * axis + 1]});
    result.validate();
    return result;
  }

  /// A filter is [taps on each axis, inputs, outputs].
  Sliding sliding(Call& c, Tensor filter) const {
    c.ignore({"use_cudnn_on_gpu"});
    Integers taps;
    for (int64_t axis = 0; std::cmp_less(axis, rank - 2); ++axis) taps.push_back(ensure_rank(filter, rank).size(axis));
    return sliding(c, taps, c.integers("strides"));
  }

  size_t rank;
  bool is_first;
};

template <size_t kRank>
Results convolution(Call& c) {
  const Layout layout(c, kRank);
  const Tensor x = layout.to_last(c[0]);
  const Sliding sliding = layout.sliding(c, c[1]);
  const int64_t inputs = std::max<int64_t>(c[1].size(-2), 1);
  const int64_t groups = x.shape().size(-1) == kUnknown ? 1 : x.size(-1) / inputs;
  const Tensor filter = transpose(c[1], kRank == 4 ? Integers{3, 0, 1, 2} : Integers{4, 0, 1, 2, 3});
  return layout.back(convolve(x, filter, {}, sliding, groups));
}

/// What optimize_for_inference makes of a mirrored border before a convolution, and of a resize before that.
template <bool kResizes>
Results fused_convolution(Call& c) {
  const Tensor x = kResizes ? resize_bilinear(c[0], c[1], c.flag("resize_align_corners"), false) : c[0];
  c.inputs = {pad_by_mirror(c, x, kResizes ? 2 : 1), c[kResizes ? 3 : 2]};
  return convolution<4>(c);
}

Results depthwise_convolution(Call& c) {
  const Layout layout(c, 4);
  const Sliding sliding = layout.sliding(c, c[1]);
  const Tensor x = ensure_size(layout.to_last(c[0]), 3, size_of(c[1], 2));
  return layout.back(convolve_depthwise(x, flatten(c[1], {0, 1, 2}), {}, sliding));
}

/// Its inputs are the output's shape, the filter of the convolution that it undoes, and the image.
template <size_t kRank>
Results deconvolution(Call& c) {
  const Layout layout(c, kRank);
  Sliding sliding = layout.sliding(c, c[1]);
  const bool is_same = std::exchange(sliding.same, Sliding::Same::kNo) != Sliding::Same::kNo;
  const Tensor x = layout.to_last(c[2]);
  const Tensor wanted = c.indices(0);
  const auto first = static_cast<int64_t>(wanted.size(0) == kRank ? layout.first_of_space() : 0);
  Tensors befores;
  Tensors afters;
  for (int64_t index = 0; const Sliding::Axis& axis : sliding.axes) {
    const Tensor whole =
        (size_of(x, 1 + index) - 1) * static_cast<double>(axis.stride) + static_cast<double>(axis.reach());
    const Tensor excess = whole - slice(wanted, 0, first + index, first + index + 1);
    befores.push_back(is_same ? maximum(excess, 0) / 2 : c.builder.list({axis.before}));
    afters.push_back(excess - befores.back());
    ++index;
  }
  const Tensor crops = concatenate({concatenate(befores), concatenate(afters)});
  const Integers known = crops.integers().value_or(Integers(2 * sliding.axes.size()));
  for (size_t index = 0; Sliding::Axis & axis : sliding.axes) {
    std::tie(axis.before, axis.after) = std::pair(known[index], known[kRank - 2 + index]);
    ++index;
  }
  const Tensor filter = transpose(c[1], kRank == 4 ? Integers{2, 0, 1, 3} : Integers{3, 0, 1, 2, 4});
  const Tensor y = deconvolve(x, filter, {}, sliding, 1);
  return layout.back(crops.is_constant() ? y : pad(y, 0 - crops, {}, {}, count_to(c.builder.list({kRank - 2})) + 1));
}

/// The second version has its window and its strides as inputs.
template <Pooling kKind, size_t kRank>
Results pooling(Call& c) {
  const Layout layout(c, kRank);
  const Integers taps = layout.in_space("ksize", c[1] ? c.constants(1) : c.integers("ksize"), 1);
  const Sliding sliding = layout.sliding(c, taps, c[2] ? c.constants(2) : c.integers("strides"));
  return layout.back(pool(kKind, layout.to_last(c[0]), sliding));
}

Results add_bias(Call& c) {
  const int64_t axis = c.has_channels_first() ? 1 : -1;
  const Tensor bias = ensure_shape(c[1], size_of(c[0], axis));
  return c[0] + (axis == -1 ? bias : along_axis(bias, c[0], axis));
}

Tensor normalized(Tensor x, Tensor mean, Tensor variance, Tensor scale, Tensor shift, float epsilon) {
  const Tensor gain = scale / unary(xnn_unary_square_root, variance + epsilon);
  return x * gain + (shift - mean * gain);
}

/// Its inputs after the image are the scale, the shift, the mean and the variance.
Results batch_normalization(Call& c) {
  c.ignore({"exponential_avg_factor"});
  const Layout layout(c, c.string("data_format").size() == 5 ? 5 : 4);
  const Tensor x = layout.to_last(c[0]);
  Tensors statistics = {c[3], c[4]};
  if (c.flag("is_training", true)) {
    const Integers axes = layout.rank == 4 ? Integers{0, 1, 2} : Integers{0, 1, 2, 3};
    statistics[0] = reduce(Reduction::kMean, x, axes, false);
    statistics[1] = reduce(Reduction::kMean, unary(xnn_unary_square, x - statistics[0]), axes, false);
  }
  return layout.back(normalized(x, statistics[0], statistics[1], c[1], c[2], c.real("epsilon", 1e-4F)));
}

/// Here they are the mean, the variance, the shift and the scale.
Results first_batch_normalization(Call& c) {
  const Tensor scale = c.flag("scale_after_normalization") ? c[4] : Operand(1).beside(c[0]);
  return normalized(c[0], c[1], c[2], scale, c[3], c.real("variance_epsilon", 0));
}

Results local_response(Call& c) {
  const int64_t radius = c.integer("depth_radius", 5);
  return normalize_locally(ensure_rank(c[0], 4), 3, radius, radius, c.real("bias", 1), c.real("alpha", 1),
                           c.real("beta", 0.5F));
}

Results product(Call& c) {
  c.ignore({"grad_a", "grad_b", "grad_x", "grad_y"});
  const auto factor = [&](size_t index, std::string_view transposes, std::string_view adjoins) {
    if (!c.flag(transposes) && !c.flag(adjoins)) return c[index];
    return c[index].is_constant() && c[index].shape().has_rank(2) && index == 1 ? c.builder.transpose_weights(c[index])
                                                                                : transpose_matrices(c[index]);
  };
  const Element element = c[0].type().is_real() ? c[0].element() : c.element("Tout", c[0].element());
  return matrix_multiply(cast(factor(0, "transpose_a", "adj_x"), element),
                         cast(factor(1, "transpose_b", "adj_y"), element));
}

constexpr Translation kRows[] = {
    {"AvgPool", pooling<Pooling::kAverage, 4>},
    {"AvgPool3D", pooling<Pooling::kAverage, 5>},
    {"BatchMatMul", product},
    {"BatchMatMulV2", product},
    {"BatchMatMulV3", product},
    {"BatchNormWithGlobalNormalization", first_batch_normalization},
    {"BiasAdd", add_bias},
    {"BiasAddV1", add_bias},
    {"Conv2D", convolution<4>},
    {"Conv2DBackpropInput", deconvolution<4>},
    {"Conv3D", convolution<5>},
    {"Conv3DBackpropInputV2", deconvolution<5>},
    {"DepthwiseConv2dNative", depthwise_convolution},
    {"Einsum", [](Call& c) -> Results { return einsum(c.string("equation"), c.inputs); }},
    {"FusedBatchNorm", batch_normalization},
    {"FusedBatchNormV2", batch_normalization},
    {"FusedBatchNormV3", batch_normalization},
    {"FusedPadConv2D", fused_convolution<false>},
    {"FusedResizeAndPadConv2D", fused_convolution<true>},
    {"LRN", local_response},
    {"LogSoftmax", [](Call& c) -> Results { return log_softmax(c[0], -1); }},
    {"MatMul", product},
    {"MaxPool", pooling<Pooling::kMaximum, 4>},
    {"MaxPool3D", pooling<Pooling::kMaximum, 5>},
    {"MaxPoolV2", pooling<Pooling::kMaximum, 4>},
    {"Softmax", [](Call& c) -> Results { return softmax(c[0], -1); }},
};

}  // namespace

Translations layer_operators() { return kRows; }

}  // namespace weebill::formats::graphdef
