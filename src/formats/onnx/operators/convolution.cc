// Conv and ConvTranspose.
#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

bool has_kernels(Tensor filter) { return filter.shape().is_known() && filter.element() != Element::kDouble; }

/// How many axes the window has, if anything tells that before a reshape.
std::optional<size_t> count_window_axes(Call& c, Tensor x, Tensor filter) {
  for (const Tensor operand : {filter, x}) {
    if (operand.shape().has_rank()) return subtract_or_zero(operand.rank(), 2);
  }
  for (const std::string_view name : {"kernel_shape", "strides", "dilations", "output_padding"}) {
    if (!c.integers(name).empty()) return c.integers(name).size();
  }
  if (!c.integers("pads").empty()) return c.integers("pads").size() / 2;
  return {};
}

/// Calls apply(x, filter, sliding) with a filter that has a rank. A tap whose count is not known counts as one.
template <class Apply>
Tensor with_window(Call& c, Tensor x, Tensor filter, Apply apply) {
  const std::optional<size_t> count = count_window_axes(c, x, filter);
  if (!count) {
    constexpr int64_t kHighestRank = 5;
    const Tensor spare = c.builder.list({kHighestRank}) - rank_of(x);
    const auto with_three_axes = [&](Tensor operand) {
      const Tensor sizes = concatenate({shape_of(operand), expand(c.builder.list({1}), spare)});
      return reshape(operand, reshape(sizes, Integers{kHighestRank}));
    };
    const Tensor y = with_window(c, with_three_axes(x), with_three_axes(filter), apply);
    return reshape(y, slice(shape_of(y), c.builder.list({0}), rank_of(x)));
  }
  Integers sizes = c.integers("kernel_shape");
  if (sizes.empty()) sizes.assign(*count, -1);
  sizes.insert(sizes.begin(), 2, -1);
  filter = ensure_shape(filter, c.builder.list(sizes));
  Integers kernel;
  for (int64_t axis = 2; axis < std::ssize(sizes); ++axis)
    kernel.push_back(filter.shape().size(axis) != kUnknown ? filter.size(axis) : 1);
  return apply(x, filter, sliding_of(c, kernel));
}

Tensor deconvolution(Call& c, Tensor x, Tensor filter, Sliding sliding) {
  const size_t count = sliding.axes.size();
  const Integers extras = c.integers("output_padding", Integers(count));
  const Integers sizes = c.integers("output_shape");
  if (extras.size() != count || (!sizes.empty() && sizes.size() < count))
    refuse("its output_padding or output_shape doesn't suit its window");
  // What is cropped before each axis, and then after each.
  Tensors crops(2 * count);
  for (size_t index = 0; index < count; ++index) {
    const Sliding::Axis& axis = sliding.axes[index];
    const auto place = static_cast<int64_t>(index) + 2;
    const auto number = [&](int64_t given) { return c.builder.list({std::clamp<int64_t>(given, 0, INT32_MAX)}); };
    Tensor before = c.builder.list({axis.before});
    Tensor total = c.builder.list({axis.before + axis.after});
    if (!sizes.empty() || sliding.same != Sliding::Same::kNo) {
      total = reach_of(size_of(filter, place), axis) + number(extras[index]) - number(axis.stride);
      if (!sizes.empty())
        total = total + size_of(x, place) * number(axis.stride) - number(sizes[sizes.size() - count + index]);
      before = (maximum(total, 0) + (sliding.same == Sliding::Same::kMoreAfter ? 0 : 1)) / 2;
    }
    crops[index] = before;
    crops[count + index] = total - before - number(extras[index]);
  }
  const Tensor amounts = concatenate(crops);
  const std::optional<Integers> known = has_kernels(filter) ? amounts.integers() : std::nullopt;
  for (size_t index = 0; index < count; ++index) {
    sliding.axes[index].before = known ? (*known)[index] : 0;
    sliding.axes[index].after = known ? (*known)[count + index] : 0;
  }
  if (known) return deconvolve_channels_first(x, filter, c[2], sliding, groups_of(c));
  const Tensor whole = has_kernels(filter) ? deconvolve_channels_first(x, filter, {}, sliding, groups_of(c))
                                           : deconvolve_by_gathering(x, filter, sliding, groups_of(c));
  return add_bias(pad(whole, 0 - amounts, {}, graph::Border::kConstant, axes_from(whole, 2)), c[2]);
}

constexpr Translation kTranslations[] = {
    {"Conv", [](Call& c) -> Results { return convolution(c, c[0], c[1], c[2]); }},
    {"ConvTranspose",
     [](Call& c) -> Results {
       return with_window(c, c[0], c[1], [&](Tensor x, Tensor filter, const Sliding& sliding) {
         return deconvolution(c, x, filter, sliding);
       });
     }},
};

}  // namespace

Translations convolution_translations() { return kTranslations; }

int64_t groups_of(Call& c, std::string_view attribute) {
  const int64_t groups = c.integer(attribute, 1);
  if (groups < 1) refuse("it has ", groups, " groups");
  return groups;
}

Tensor add_bias(Tensor y, Tensor bias) { return bias ? y + along_axis(ensure_shape(bias, size_of(y, 1)), y, 1) : y; }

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

Tensor convolution(Call& c, Tensor x, Tensor filter, Tensor bias, Tensor quantized) {
  return with_window(c, x, filter, [&](Tensor image, Tensor taps, const Sliding& sliding) {
    if (!has_kernels(taps)) return add_bias(convolve_by_gathering(image, taps, sliding, groups_of(c)), bias);
    if (!quantized) return convolve_channels_first(image, taps, bias, sliding, groups_of(c));
    const size_t rank = taps.rank();
    return to_channels_first(convolve(to_channels_last(image, rank), quantized, bias, sliding, groups_of(c)), rank);
  });
}

}  // namespace weebill::formats::onnx
