// DFT, STFT, and their windows and filters. A signal's last axis has a real part, or a real and an imaginary one.
#include "builder/fourier.h"

#include <numbers>

#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

/// The whole spectrum of a real signal, from its first half.
Tensor mirrored(Tensor half, Tensor length) {
  const Tensor bins = count_to(length);
  const Tensor sources = minimum(bins, length - bins);
  const Tensor signs =
      where(expand_dims(equal(sources, bins), {1}), 1, cast(half.builder().list({1, -1}), half.element()));
  return gather(with_length(half, -2, length / 2 + 1), sources, -2) * signs;
}

Results discrete_fourier_transform(Call& c) {
  const bool is_inverse = c.flag("inverse");
  const bool is_one_sided = c.flag("onesided");
  const auto along_last = [&](Tensor x) {
    const bool gives_reals = is_inverse && is_one_sided;
    Tensor length = c[1] ? as_list(c[1]) : gives_reals ? (size_of(x, -2) - 1) * 2 : size_of(x, -2);
    length = provided(length, less(0, length), "its length is not positive");
    if (gives_reals) return slice(fourier_transform(mirrored(x, length), length, true), -1, 0, 1);
    return fourier_transform(with_length(x, -2, length), is_one_sided ? length / 2 + 1 : length, is_inverse);
  };
  Tensor axis = c[2] ? as_list(c[2]) : c.builder.list({c.opset < 20 ? c.integer("axis", 1) : -2});
  if (axis.integers() == Integers{-2}) return along_last(c[0]);
  const Tensor last = rank_of(c[0]) - 1;
  axis = where(less(axis, 0), axis + last + 1, axis);
  axis = provided(axis, concatenate({less(-1, axis), less(axis, last)}), "its axis is none of the signal's");
  const Tensor sizes = shape_of(c[0]);
  const Tensor before = slice(sizes, c.builder.list({0}), axis);
  const Tensor after = slice(sizes, axis + 1, last);
  const Tensor x =
      reshape(c[0], concatenate({product_of(before), gather(sizes, axis), product_of(after), size_of(c[0], -1)}));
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
  return fourier_transform(frames, c.flag("onesided", true) ? length / 2 + 1 : length, false);
}

/// A sum of cosines with these weights, of frequencies from 0 on.
Tensor window(Call& c, std::initializer_list<double> weights) {
  const Tensor length = cast(as_scalar(c[0]), Element::kDouble);
  const Tensor angles = count_to(length) * (2 * std::numbers::pi) / (c.flag("periodic", true) ? length : length - 1);
  Tensor sum = filled(shape_of(angles), 0, Element::kDouble);
  for (double frequency = 0; const double weight : weights)
    sum = sum + unary(xnn_unary_cosine, angles * frequency++) * weight;
  return cast(sum, c.element("output_datatype", Element::kFloat));
}

Results mel_weights(Call& c) {
  const auto number = [&](size_t input) { return cast(as_scalar(c[input]), Element::kDouble); };
  constexpr double kCornerHertz = 700;
  const auto pitch = [&](size_t input) { return unary(RealFunction::kLog1p, number(input) / kCornerHertz); };
  const Tensor count = number(0) + 2;
  const Tensor hertz =
      unary(RealFunction::kExpm1, count_to(count) * ((pitch(4) - pitch(3)) / count) + pitch(3)) * kCornerHertz;
  const Tensor corners = binary(Elementwise::kFloorDivide, (number(1) + 1) * hertz, number(2));
  const Tensor bins = expand_dims(cast(count_to(as_list(c[1]) / 2 + 1), Element::kDouble), {1});
  const Tensor peaks = slice(corners, 0, 1, -1);
  const Tensor feet = where(less(bins, peaks), slice(corners, 0, 0, -2), slice(corners, 0, 2));
  return cast(where(equal(bins, peaks), 1, maximum(1 - unary(xnn_unary_abs, (bins - peaks) / (feet - peaks)), 0)),
              c.element("output_datatype", Element::kFloat));
}

constexpr Translation kTranslations[] = {
    {"BlackmanWindow", [](Call& c) -> Results { return window(c, {0.42, -0.5, 0.08}); }},
    {"DFT", discrete_fourier_transform},
    {"HammingWindow", [](Call& c) -> Results { return window(c, {25.0 / 46, -21.0 / 46}); }, up_to(28)},
    {"HammingWindow", [](Call& c) -> Results { return window(c, {c.real("alpha", 0.54F), -c.real("beta", 0.46F)}); },
     since(29)},
    {"HannWindow", [](Call& c) -> Results { return window(c, {0.5, -0.5}); }},
    {"MelWeightMatrix", mel_weights, {}, Halves::kKept},
    {"STFT", short_time_fourier_transform},
};

}  // namespace

Translations fourier_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
