#include "builder/windows.h"
#include "graph/primitives/convolution.h"
#include "graph/primitives/gather.h"
#include "graph/primitives/pooling.h"

#include <numeric>

namespace weebill::builder {
namespace {

using Axis = Sliding::Axis;

constexpr int64_t kLargest = int64_t{1} << 28;
/// A window over three axes takes some nodes for each tap of the first.
constexpr int64_t kDeepest = 256;

Window window_of(const Axis& rows, const Axis& columns) {
  const auto narrow = [](int64_t number) {
    if (number < 0 || number > UINT32_MAX) refuse("its window or padding has the size ", number);
    return static_cast<uint32_t>(number);
  };
  return {narrow(rows.before),   narrow(columns.after),   narrow(rows.after),  narrow(columns.before),
          narrow(rows.taps),     narrow(columns.taps),    narrow(rows.stride), narrow(columns.stride),
          narrow(rows.dilation), narrow(columns.dilation)};
}

uint32_t flags_of(const Sliding& sliding) {
  return sliding.same == Sliding::Same::kNo ? 0 : XNN_FLAG_TENSORFLOW_SAME_PADDING;
}

graph::ConvolutionAttributes attributes_of(Tensor filter, const Sliding& sliding, int64_t groups) {
  if (groups < 1 || groups > UINT32_MAX || filter.size(0) % groups != 0)
    refuse("its ", groups, " groups don't divide its ", filter.size(0), " outputs");
  return {window_of(sliding.axes[0], sliding.axes[1]), flags_of(sliding), static_cast<uint32_t>(groups),
          static_cast<size_t>(filter.size(-1)), static_cast<size_t>(filter.size(0) / groups)};
}

/// Applies `operation` to each image of a tensor [batch, depth, height, width, channels].
template <class Operation>
Tensor for_each_plane(Tensor x, Operation operation) {
  const Tensor planes = operation(flatten(x, {2, 3, 4}));
  return reshape(
      planes, concatenate({size_of(x, 0), size_of(x, 1), size_of(planes, 1), size_of(planes, 2), size_of(planes, 3)}));
}

Axis take_depth(Sliding& sliding) {
  const Axis depth = sliding.axes[0];
  if (depth.taps > kDeepest) unsupported("its window is deeper than the limit of ", kDeepest);
  sliding.axes.erase(sliding.axes.begin());
  return depth;
}

Sliding as_one_row(Sliding sliding) {
  sliding.axes.insert(sliding.axes.begin(), Axis());
  return sliding;
}

Tensor pad_axis(Tensor x, int64_t axis, Tensor before, Tensor after, Tensor value = {}) {
  return pad(x, concatenate({before, after}), value, graph::Border::kConstant, x.builder().list({axis}));
}

Tensor pad_axis_as_same(Tensor x, int64_t axis, Operand reach, int64_t stride, Sliding::Same same, Tensor value = {}) {
  const Tensor overhang = binary(Elementwise::kModulus, size_of(x, axis) - 1, static_cast<double>(stride));
  const Tensor total = maximum(reach - overhang - 1, 0);
  const Tensor before = (total + (same == Sliding::Same::kMoreBefore ? 1 : 0)) / 2;
  return pad_axis(x, axis, before, total - before, value);
}

/// Adds zeros for SAME padding whose amounts only a reshape will tell, and leaves `sliding` with none.
Tensor pad_as_same(Tensor x, Sliding& sliding) {
  const Sliding::Same same = std::exchange(sliding.same, Sliding::Same::kNo);
  for (int64_t index = 1; const Axis& axis : sliding.axes)
    x = pad_axis_as_same(x, index++, static_cast<double>(axis.reach()), axis.stride, same);
  return x;
}

Tensor mirrored(Tensor x, const Sliding& sliding) {
  for (int64_t axis = 1; axis <= std::ssize(sliding.axes); ++axis) x = reverse(x, axis);
  return x;
}

Tensor pool_plane(const graph::OpWith<graph::PoolingAttributes>& op, Tensor x, const Sliding& sliding) {
  const auto is_idle = [](const Axis& axis) {
    return axis.taps == 1 && axis.stride == 1 && axis.before == 0 && axis.after == 0;
  };
  if (std::ranges::all_of(sliding.axes, is_idle)) return x;
  return apply(op, {window_of(sliding.axes[0], sliding.axes[1]), flags_of(sliding)}, {x});
}

/// For the type that has no kernels.
Tensor pool_by_gathering(bool takes_maximum, Tensor x, const Sliding& sliding) {
  const auto combine = [&](Tensor terms) {
    const Tensor padding = Operand(takes_maximum ? -INFINITY : 0).beside(x);
    for (int64_t place = 1; const Axis& axis : sliding.axes) {
      terms = gather_windows(terms, place, x.builder().list({axis.taps}), axis, sliding.same, padding);
      terms = reduce(takes_maximum ? Reduction::kMaximum : Reduction::kSum, terms, {place++}, false);
    }
    return terms;
  };
  return takes_maximum ? combine(x) : combine(x) / combine(filled(shape_of(x), 1, x.element()));
}

/// A maximum or an average over a box is one over its planes, then one along its depth.
Tensor pool_any(const graph::OpWith<graph::PoolingAttributes>& op, Tensor x, Sliding sliding) {
  if (x.element() == Element::kDouble) return pool_by_gathering(&op == &graph::kMaxPooling, x, sliding);
  if (sliding.axes.size() == 2) return pool_plane(op, x, sliding);
  if (sliding.axes.size() == 1) return squeeze(pool_plane(op, expand_dims(x, {1}), as_one_row(sliding)), {1});
  const Axis depth = take_depth(sliding);
  const Tensor planes = for_each_plane(x, [&](Tensor images) { return pool_plane(op, images, sliding); });
  const Tensor columns = pool_any(op, flatten(planes, {1, 2}), {{depth}, sliding.same});
  return reshape(columns, concatenate({size_of(x, 0), size_of(columns, 1), slice(shape_of(planes), 0, 2)}));
}

}  // namespace

void Sliding::validate() const {
  if (axes.empty() || axes.size() + 2 > kMaxRank) unsupported("its window has ", axes.size(), " axes");
  for (const Axis& axis : axes) {
    if (std::min({axis.taps, axis.stride, axis.dilation}) < 1 || std::min(axis.before, axis.after) < -kLargest ||
        std::max({axis.taps, axis.stride, axis.dilation, axis.before, axis.after}) > kLargest) {
      refuse("its window has ", axis.taps, " taps, a stride of ", axis.stride, ", a dilation of ", axis.dilation,
             " and padding of ", axis.before, " and ", axis.after);
    }
  }
}

void Sliding::settle(Tensor x) {
  validate();
  if (axes.size() > 3) unsupported("its window has ", axes.size(), " axes, not one to three");
  const Shape shape = x.shape().assuming_rank(axes.size() + 2);
  if (shape.rank != axes.size() + 2)
    refuse("the input is ", shape.text().c_str(), ", and the window has ", axes.size(), " axes");
  if (same == Same::kNo) return;
  std::vector<Axis> settled = axes;
  for (size_t index = 1; Axis & axis : settled) {
    const size_t length = shape[index++];
    if (length == kUnknown && axis.stride != 1) return;
    const int64_t total = std::max<int64_t>(axis.reach() - 1 - static_cast<int64_t>((length - 1) % axis.stride), 0);
    axis.before = (total + (same == Same::kMoreBefore ? 1 : 0)) / 2;
    axis.after = total - axis.before;
  }
  *this = {settled};
}

Tensor to_channels_last(Tensor x, size_t rank) {
  Integers order(rank);
  std::iota(order.begin(), order.end(), 0);
  std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  return transpose(x, order);
}

Tensor to_channels_first(Tensor x, size_t rank) {
  Integers order(rank);
  std::iota(order.begin(), order.end(), 0);
  std::rotate(order.begin() + 1, order.end() - 1, order.end());
  return transpose(x, order);
}

Tensor convolve(Tensor x, Tensor filter, Tensor bias, Sliding sliding, int64_t groups) {
  sliding.settle(x);
  if (sliding.same == Sliding::Same::kMoreBefore || (sliding.same != Sliding::Same::kNo && sliding.axes.size() == 3))
    x = pad_as_same(x, sliding);
  if (sliding.axes.size() == 2) {
    const bool is_dynamic = x.element() == Element::kFloat && filter.type().scaling != Scaling::kNone;
    return apply(graph::kConvolution, attributes_of(filter, sliding, groups),
                 {is_dynamic ? quantize_dynamically(x, 3, true) : x, filter, bias}, type_of_sums(x));
  }
  if (sliding.axes.size() == 1)
    return squeeze(convolve(expand_dims(x, {1}), filter, bias, as_one_row(sliding), groups), {1});

  const Axis depth = take_depth(sliding);
  x = pad(x, 1, depth.before, depth.after);
  Tensor sum;
  for (int64_t tap = 0; tap < depth.taps; ++tap) {
    const int64_t end = tap + 1 == depth.taps ? INT64_MAX : (tap + 1 - depth.taps) * depth.dilation;
    const Tensor term = for_each_plane(slice(x, 1, tap * depth.dilation, end, depth.stride), [&](Tensor images) {
      return convolve(images, pick(filter, 1, tap), tap == 0 ? bias : Tensor(), sliding, groups);
    });
    sum = tap == 0 ? term : sum + term;
  }
  return sum;
}

Tensor convolve_depthwise(Tensor x, Tensor filter, Tensor bias, Sliding sliding) {
  sliding.settle(x);
  const int64_t channels = x.shape().size(3) != kUnknown ? x.size(3) : filter.size(3);
  if (channels == 0 || channels > UINT32_MAX || filter.size(3) % channels != 0)
    refuse("its filter has ", filter.size(3), " channels, and its input ", channels);
  return apply(graph::kConvolution,
               {window_of(sliding.axes[0], sliding.axes[1]), flags_of(sliding) | XNN_FLAG_DEPTHWISE_CONVOLUTION,
                static_cast<uint32_t>(channels), 1, static_cast<size_t>(filter.size(3) / channels)},
               {x, filter, bias});
}

Tensor deconvolve(Tensor x, Tensor filter, Tensor bias, Sliding sliding, int64_t groups) {
  sliding.same = Sliding::Same::kNo;
  sliding.settle(x);
  if (sliding.axes.size() == 1)
    return squeeze(deconvolve(expand_dims(x, {1}), filter, bias, as_one_row(sliding), groups), {1});
  Tensor y;
  if (sliding.axes.size() == 3) {
    const Axis depth = take_depth(sliding);
    for (int64_t tap = 0; tap < depth.taps; ++tap) {
      const Tensor planes = for_each_plane(
          x, [&](Tensor images) { return deconvolve(images, pick(filter, 1, tap), {}, sliding, groups); });
      const Tensor spread = flatten(pad(expand_dims(planes, {2}), 2, 0, depth.stride - 1), {1, 3, 4, 5});
      const int64_t offset = tap * depth.dilation;
      const Tensor term = pad(spread, 1, offset - depth.before, depth.reach() - offset - depth.stride - depth.after);
      y = tap == 0 ? term : y + term;
    }
    return bias ? y + bias : y;
  }
  const auto is_cropped = [](const Axis& axis) { return axis.before >= 0 && axis.after > -axis.stride; };
  const bool crops = std::ranges::all_of(sliding.axes, is_cropped);
  Sliding own = sliding;
  for (Axis& axis : own.axes)
    axis = {axis.taps, axis.stride, axis.dilation, crops ? axis.before : 0,
            crops ? std::max<int64_t>(axis.after, 0) : 0};
  graph::ConvolutionAttributes attributes = attributes_of(filter, own, groups);
  if (crops) {
    attributes.adjustment_height = own.axes[0].after - sliding.axes[0].after;
    attributes.adjustment_width = own.axes[1].after - sliding.axes[1].after;
    return apply(graph::kDeconvolution, attributes, {x, filter, bias});
  }
  y = apply(graph::kDeconvolution, attributes, {x, filter, {}});
  for (int64_t index = 1; const Axis& axis : sliding.axes) y = pad(y, index++, -axis.before, -axis.after);
  return bias ? y + bias : y;
}

Tensor deconvolve_channels_first(Tensor x, Tensor filter, Tensor bias, const Sliding& sliding, int64_t groups) {
  // From [groups × inputs, outputs, taps] to [groups × outputs, taps, inputs].
  const Tensor moved =
      flatten(transpose(reshape(filter, {groups, filter.size(0) / groups, filter.size(1), -1}), {0, 2, 3, 1}), {2});
  Integers sizes = {moved.size(0)};
  for (const Sliding::Axis& axis : sliding.axes) sizes.push_back(axis.taps);
  sizes.push_back(-1);
  bias = ensure_shape(bias, size_of(moved, 0));
  return to_channels_first(deconvolve(to_channels_last(x, sizes.size()), reshape(moved, sizes), bias, sliding, groups),
                           sizes.size());
}

Tensor convolve_channels_first(Tensor x, Tensor filter, Tensor bias, const Sliding& sliding, int64_t groups) {
  const size_t rank = filter.rank();
  return to_channels_first(convolve(to_channels_last(x, rank), to_channels_last(filter, rank), bias, sliding, groups),
                           rank);
}

Tensor reach_of(Tensor taps, const Axis& axis) { return (taps - 1) * static_cast<double>(axis.dilation) + 1; }

Tensor gather_windows(Tensor x, int64_t place, Tensor taps, const Axis& axis, Sliding::Same same, Tensor padding) {
  Builder& builder = x.builder();
  const Tensor reach = reach_of(taps, axis);
  const auto stride = static_cast<double>(axis.stride);
  if (same != Sliding::Same::kNo) x = pad_axis_as_same(x, place, reach, axis.stride, same, padding);
  if (axis.before != 0 || axis.after != 0)
    x = pad_axis(x, place, builder.list({axis.before}), builder.list({axis.after}), padding);
  const Tensor room = size_of(x, place) - reach;
  const Tensor count = provided(room / stride + 1, less(-1, room), "its window is larger than its padded input");
  return gather(x, expand_dims(count_to(taps) * static_cast<double>(axis.dilation), {1}) + count_to(count) * stride,
                place);
}

Tensor convolve_by_gathering(Tensor x, Tensor filter, const Sliding& sliding, int64_t groups) {
  Builder& builder = x.builder();
  const auto count = static_cast<int64_t>(sliding.axes.size());
  const Tensor group_count = builder.list({groups});
  Tensor windows = ensure_size(ensure_rank(x, count + 2), 1, size_of(filter, 1) * group_count);
  Tensors sizes = {size_of(x, 0), size_of(filter, 0)};
  Integers order = {0, 1};
  for (int64_t index = 0; index < count; ++index) {
    const int64_t place = 2 + 2 * index;
    windows = gather_windows(windows, place, size_of(filter, 2 + index), sliding.axes[index], sliding.same);
    sizes.push_back(size_of(windows, place + 1));
    order.insert(order.begin() + 2 + index, place);
    order.push_back(place + 1);
  }
  const Tensor columns = flatten(transpose(windows, order), {1, 2 + count});
  const Tensor depth = size_of(columns, 1) / group_count;
  return reshape(matrix_multiply(reshape(filter, concatenate({group_count, sizes[1] / group_count, depth})),
                                 reshape(columns, concatenate({sizes[0], group_count, depth, size_of(columns, 2)}))),
                 concatenate(sizes));
}

// It is a convolution, with the filter mirrored, of the input with zeros between its elements.
Tensor deconvolve_by_gathering(Tensor x, Tensor filter, Sliding sliding, int64_t groups) {
  const Tensor group_count = x.builder().list({groups});
  const Tensor inputs = size_of(filter, 0) / group_count;
  Tensors sizes = {size_of(filter, 1) * group_count, inputs};
  x = ensure_rank(x, sliding.axes.size() + 2);
  for (int64_t index = 2; Axis & axis : sliding.axes) {
    sizes.push_back(size_of(filter, index));
    Integers cuts(sliding.axes.size() + 1);
    std::iota(cuts.begin(), cuts.end(), 1);
    for (int64_t& cut : cuts) cut += cut > index ? 1 : 0;
    const Tensor margin = reach_of(sizes.back(), axis) - 1;
    x = flatten(pad(expand_dims(x, {index + 1}), index + 1, 0, axis.stride - 1), cuts);
    x = pad_axis(x, index++, margin, margin - static_cast<double>(axis.stride - 1));
    axis = {.dilation = axis.dilation};
  }
  const Tensor taps = reverse(flatten(filter, {1, 2}), 2);
  const Tensor grouped = reshape(taps, concatenate({group_count, inputs, size_of(taps, 1), size_of(taps, 2)}));
  return convolve_by_gathering(x, reshape(transpose(grouped, {0, 2, 1, 3}), concatenate(sizes)), {sliding.axes},
                               groups);
}

Tensor pool(Pooling kind, Tensor x, Sliding sliding, bool rounds_up) {
  rounds_up &= sliding.same == Sliding::Same::kNo;
  sliding.settle(x);
  const bool counts_padding = kind == Pooling::kAverageWithPadding || kind == Pooling::kSum;
  if (counts_padding && sliding.same != Sliding::Same::kNo) x = pad_as_same(x, sliding);
  if (sliding.same == Sliding::Same::kMoreBefore)
    return mirrored(pool(kind, mirrored(x, sliding), {sliding.axes, Sliding::Same::kMoreAfter}), sliding);
  const size_t rank = sliding.axes.size() + 2;
  Integers pads(2 * rank);
  double taps = 1;
  for (size_t index = 1; Axis & axis : sliding.axes) {
    const int64_t declared = axis.after;
    if (rounds_up) axis.after = std::max(std::min(declared + axis.stride, axis.reach()) - 1, declared);
    if (counts_padding) {
      pads[index] = std::exchange(axis.before, 0);
      pads[rank + index] = kind == Pooling::kSum ? axis.after : declared;
      axis.after -= pads[rank + index];
    }
    taps *= static_cast<double>(axis.taps);
    ++index;
  }
  if (std::ranges::any_of(pads, [](int64_t amount) { return amount != 0; })) x = pad(x, x.builder().list(pads));
  if (kind == Pooling::kMaximum) {
    // Plain bytes are pooled as quantized ones.
    const Type type = x.type();
    return reinterpret(pool_any(graph::kMaxPooling,
                                type.bits() == 8 && type.scaling == Scaling::kNone
                                    ? reinterpret(x, {type.element, Scaling::kPerTensor})
                                    : x,
                                sliding),
                       type);
  }
  const Tensor average = pool_any(graph::kAveragePooling, x, sliding);
  return kind == Pooling::kSum ? average * taps : average;
}

}  // namespace weebill::builder
