// The layers that slide a window, and Interp.
#include "builder/windows.h"

#include "formats/caffe/call.h"
#include "graph/primitives/resize.h"

namespace weebill::formats::caffe {
namespace {

/// A number for each axis: from a list of one or of that many, or from the keys for the height and the width.
Integers per_axis(Call& c, size_t count, int64_t fallback, Key list, Key height = {}, Key width = {}) {
  Integers numbers = c.integers(list);
  if (!height.name.empty() && (c.has(height) || c.has(width)))
    numbers = {c.integer(height, fallback), c.integer(width, fallback)};
  if (numbers.size() <= 1) numbers.assign(count, numbers.empty() ? fallback : numbers[0]);
  if (numbers.size() != count) refuse("its ", list.name, " has ", numbers.size(), " numbers for ", count, " axes");
  return numbers;
}

Sliding sliding_of(const Integers& taps, const Integers& strides, const Integers& dilations, const Integers& pads) {
  Sliding sliding;
  for (size_t axis = 0; axis < taps.size(); ++axis)
    sliding.axes.push_back({taps[axis], strides[axis], dilations[axis], pads[axis], pads[axis]});
  sliding.validate();
  return sliding;
}

template <bool kIsTransposed, bool kIsDepthwise = false>
Results convolution(Call& c) {
  c.ignore({{"weight_filler", 7}, {"bias_filler", 8}, {"engine", 15}, {"force_nd_im2col", 17}});
  if (c.integer({"axis", 16}, 1) != 1) unsupported("its channels are not on axis 1");
  const size_t count = subtract_or_zero(c[0].shape().has_rank() ? c[0].rank() : c.next_sizes().size(), 2);
  const Integers taps = per_axis(c, count, 0, {"kernel_size", 4}, {"kernel_h", 11}, {"kernel_w", 12});
  const Sliding sliding = sliding_of(taps, per_axis(c, count, 1, {"stride", 6}, {"stride_h", 13}, {"stride_w", 14}),
                                     per_axis(c, count, 1, {"dilation", 18}),
                                     per_axis(c, count, 0, {"pad", 3}, {"pad_h", 9}, {"pad_w", 10}));
  const int64_t outputs = c.integer({"num_output", 1}, 0);
  const int64_t groups = c.integer({"group", 5}, kIsDepthwise ? outputs : 1);
  if (outputs < 1 || groups < 1 || outputs % groups != 0) refuse("it has ", outputs, " outputs in ", groups, " groups");
  const int64_t inputs = c[0].shape().size(1) == kUnknown ? -1 : c[0].size(1);
  Integers sizes =
      kIsTransposed ? Integers{inputs, outputs / groups} : Integers{outputs, inputs < 0 ? -1 : inputs / groups};
  sizes.insert(sizes.end(), taps.begin(), taps.end());
  const Tensor filter = c.next_blob(sizes);
  const Tensor bias = c.flag({"bias_term", 2}, true) ? c.next_blob({outputs}) : Tensor();
  return (kIsTransposed ? deconvolve_channels_first : convolve_channels_first)(c[0], filter, bias, sliding, groups);
}

bool rounds_up(Call& c) {
  if (c.is_binary() && c.has({"", 13}))
    unsupported("forks of Caffe disagree on how its size is rounded, which only its prototxt tells");
  return c.choice({"round_mode", 13}, {"CEIL", "FLOOR"}, 0) == 0 && c.flag({"ceil_mode", 13}, true);
}

Results pooling(Call& c) {
  c.ignore({{"engine", 11}});
  const size_t method = c.choice({"pool", 1}, {"MAX", "AVE", "STOCHASTIC"}, 0);
  if (method > 1) unsupported("stochastic pooling is not supported");
  const Tensor x = ensure_rank(c[0], 4);
  const Integers taps = per_axis(c, 2, 0, {"kernel_size", 2}, {"kernel_h", 5}, {"kernel_w", 6});
  const Integers strides = per_axis(c, 2, 1, {"stride", 3}, {"stride_h", 7}, {"stride_w", 8});
  const Integers pads = per_axis(c, 2, 0, {"pad", 4}, {"pad_h", 9}, {"pad_w", 10});
  const bool is_ceiling = rounds_up(c);
  if (c.flag({"global_pooling", 12}, false))
    return reduce(method == 0 ? Reduction::kMaximum : Reduction::kMean, x, {2, 3});
  const bool is_padded = pads != Integers{0, 0};
  const Pooling kind = method == 0 ? Pooling::kMaximum : is_padded ? Pooling::kAverageWithPadding : Pooling::kAverage;
  Tensor y =
      to_channels_first(pool(kind, to_channels_last(x, 4), sliding_of(taps, strides, {1, 1}, pads), is_ceiling), 4);
  // Without padding, Caffe keeps a last window that lies wholly outside. It gives 0, as in OpenCV.
  for (const int64_t axis : {0, 1}) {
    if (!is_ceiling || is_padded || taps[axis] >= strides[axis]) continue;
    const Tensor room = size_of(x, 2 + axis) - static_cast<double>(taps[axis]);
    y = with_length(y, 2 + axis, quotient_up(room, static_cast<double>(strides[axis])) + 1);
  }
  return y;
}

Results local_response(Call& c) {
  c.ignore({{"engine", 6}});
  const int64_t size = c.integer({"local_size", 1}, 5);
  if (size < 1 || size % 2 == 0) refuse("its local_size is ", size);
  const double alpha = c.real({"alpha", 2}, 1);
  const double beta = c.real({"beta", 3}, 0.75F);
  const double bias = c.real({"k", 5}, 1);
  if (c.choice({"norm_region", 4}, {"ACROSS_CHANNELS", "WITHIN_CHANNEL"}, 0) == 0)
    return normalize_locally(c[0], 1, size / 2, size / 2, bias, alpha / static_cast<double>(size), beta);
  // Within a channel, Caffe has no use for k.
  const Sliding sliding = sliding_of({size, size}, {1, 1}, {1, 1}, {size / 2, size / 2});
  const Tensor squares = to_channels_last(unary(xnn_unary_square, c[0]), 4);
  return c[0] * power(to_channels_first(pool(Pooling::kAverageWithPadding, squares, sliding), 4) * alpha + 1, -beta);
}

/// Bilinear, with the corners aligned. Its padding is not above 0, and crops.
Results interpolation(Call& c) {
  using Resize = graph::ResizeAttributes;
  Tensor x = ensure_rank(c[0], 4);
  const int64_t before = c.integer({"pad_beg", 5}, 0);
  const int64_t after = c.integer({"pad_end", 6}, 0);
  if (before > 0 || after > 0) refuse("its padding is above 0");
  if (before != 0 || after != 0) x = pad(pad(x, 2, before, after), 3, before, after);
  const Integers given = {c.integer({"height", 1}, 0), c.integer({"width", 2}, 0)};
  const auto zoom = static_cast<double>(c.integer({"zoom_factor", 3}, 1));
  const auto shrink = static_cast<double>(c.integer({"shrink_factor", 4}, 1));
  if (zoom < 1 || shrink < 1) refuse("a factor is below 1");
  const Tensor sizes = c[1]           ? slice(shape_of(ensure_rank(c[1], 4)), 0, 2)
                       : given[0] > 0 ? c.builder.list(given)
                                      : (slice(shape_of(x), 0, 2) - 1) / shrink * zoom + 1;
  return apply(graph::kResize, {axis_list({2, 3}), Resize::Filter::kLinear, Resize::Mapping::kAlignCorners},
               {x, {}, {}, sizes});
}

constexpr Key kConvolution = {"convolution_param", 106};

constexpr Translation kRows[] = {
    {"Convolution", convolution<false>, kConvolution, 10},
    {"ConvolutionDepthwise", convolution<false, true>, kConvolution},
    {"Deconvolution", convolution<true>, kConvolution, 10},
    {"DepthwiseConvolution", convolution<false, true>, kConvolution},
    {"Interp", interpolation, {"interp_param", 0}, 0, 2},
    {"LRN", local_response, {"lrn_param", 118}, 18},
    {"Pooling", pooling, {"pooling_param", 121}, 19},
};

}  // namespace

Translations window_layers() { return kRows; }

}  // namespace weebill::formats::caffe
