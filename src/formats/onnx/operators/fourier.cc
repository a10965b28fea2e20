// DFT and STFT. A signal's last axis has a real part, or a real and an imaginary one.
#include "graph/primitives/fourier_transform.h"

#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

Tensor as_list(Tensor scalar) { return reshape(cast(scalar, Element::kInt64), Integers{1}); }

/// Cuts an axis to `length`, or fills it up with zeros.
Tensor resized(Tensor x, int64_t axis, Tensor length) {
  const Tensor amounts = concatenate({x.builder().list({0}), length - size_of(x, axis)});
  return amounts.integers() == Integers{0, 0} ? x
                                              : pad(x, amounts, {}, graph::Border::kConstant, x.builder().list({axis}));
}

/// The first `bins` of the transform along the axis before the last.
Tensor transform(Tensor x, Tensor bins, bool is_inverse) {
  // Up to this length, a matrix product is the faster.
  constexpr size_t kLongestProduct = 512;
  Builder& builder = x.builder();
  if (x.shape().size(-1) != 1 || x.shape().size(-2) > kLongestProduct || !bins.is_constant() || is_inverse) {
    const Tensor parts = size_of(x, -1);
    const Tensor complex = resized(ensure_size(x, -1, minimum(maximum(parts, 1), 2)), -1, builder.list({2}));
    return resized(apply(graph::kFourierTransform, {is_inverse}, {complex}), -2, bins);
  }
  // The spectra of single pulses.
  const Tensor places = count_to(size_of(x, -2));
  const Tensor pulses = cast(equal(expand_dims(places, {1, 2}), expand_dims(places, {1})), Element::kFloat);
  const Tensor spectra = apply(graph::kFourierTransform, {false}, {resized(pulses, -1, builder.list({2}))});
  const Tensor y = matrix_multiply(squeeze(x, {-1}), flatten(resized(spectra, 1, bins), {1}));
  return reshape(y, concatenate({slice(shape_of(y), 0, 0, -1), bins, builder.list({2})}));
}

/// The whole spectrum of a real signal, from its first half.
Tensor mirrored(Tensor half, Tensor length) {
  const Tensor bins = count_to(length);
  const Tensor sources = minimum(bins, length - bins);
  const Tensor signs = where(expand_dims(equal(sources, bins), {1}), 1, half.builder().floats(std::array{1.0F, -1.0F}));
  return gather(resized(half, -2, length / 2 + 1), sources, -2) * signs;
}

Results discrete_fourier_transform(Call& c) {
  const bool is_inverse = c.flag("inverse");
  const bool is_one_sided = c.flag("onesided");
  const auto along_last = [&](Tensor x) {
    const bool gives_reals = is_inverse && is_one_sided;
    Tensor length = c[1] ? as_list(c[1]) : gives_reals ? (size_of(x, -2) - 1) * 2 : size_of(x, -2);
    length = length * cast(assertion(less(0, length), "its length is not positive"), Element::kInt64);
    if (gives_reals) return slice(transform(mirrored(x, length), length, true), -1, 0, 1);
    return transform(resized(x, -2, length), is_one_sided ? length / 2 + 1 : length, is_inverse);
  };
  Tensor axis = c[2] ? as_list(c[2]) : c.builder.list({c.opset < 20 ? c.integer("axis", 1) : -2});
  if (axis.integers() == Integers{-2}) return along_last(c[0]);
  const Tensor last = rank_of(c[0]) - 1;
  axis = where(less(axis, 0), axis + last + 1, axis);
  axis = axis * cast(assertion(concatenate({less(-1, axis), less(axis, last)}), "its axis is none of the signal's"),
                     Element::kInt64);
  const Tensor sizes = shape_of(c[0]);
  const Tensor before = slice(sizes, c.builder.list({0}), axis);
  const Tensor after = slice(sizes, axis + 1, last);
  const auto product = [](Tensor list) { return reduce(Reduction::kProduct, list, {0}); };
  const Tensor x =
      reshape(c[0], concatenate({product(before), gather(sizes, axis), product(after), size_of(c[0], -1)}));
  const Tensor y = transpose(along_last(transpose(x, {0, 2, 1, 3})), {0, 2, 1, 3});
  return reshape(y, concatenate({before, size_of(y, 1), after, size_of(y, 3)}));
}

Results short_time_fourier_transform(Call& c) {
  const Tensor signal = c[0].shape().has_rank(2) ? expand_dims(c[0], {2}) : ensure_rank(c[0], 3);
  const Tensor samples = size_of(signal, 1);
  const Tensor length = c[3] ? as_list(c[3]) : c[2] ? size_of(c[2], 0) : samples;
  const Tensor step = as_list(c[1]);
  const Tensor fits = assertion(concatenate({less(0, step), less(0, length), less(length, samples + 1)}),
                                "its step or its frame is empty, or the frame is longer than the signal");
  const Tensor starts = count_to((samples - length) / step + cast(fits, Element::kInt64)) * step;
  Tensor frames = ensure_size(gather(signal, expand_dims(starts, {1}) + count_to(length), 1), 2, length);
  if (c[2]) frames = frames * expand_dims(ensure_shape(c[2], length), {1});
  return transform(frames, c.flag("onesided", true) ? length / 2 + 1 : length, false);
}

constexpr Translation kTranslations[] = {
    {"DFT", discrete_fourier_transform},
    {"STFT", short_time_fourier_transform},
};

}  // namespace

Translations fourier_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
