#include "builder/fourier.h"

#include "graph/primitives/fourier_transform.h"

namespace weebill::builder {

Tensor fourier_transform(Tensor x, Tensor bins, bool is_inverse) {
  // Up to this length, a matrix product is the faster.
  constexpr size_t kLongestProduct = 512;
  const Tensor two = x.builder().list({2});
  if (x.shape().size(-1) != 1 || x.shape().size(-2) > kLongestProduct || !bins.is_constant() || is_inverse ||
      !x.type().is_float()) {
    const Tensor complex = with_length(ensure_size(x, -1, minimum(maximum(size_of(x, -1), 1), 2)), -1, two);
    return with_length(apply(graph::kFourierTransform, {is_inverse}, {complex}), -2, bins);
  }
  // The spectra of single pulses.
  const Tensor places = count_to(size_of(x, -2));
  const Tensor pulses = cast(equal(expand_dims(places, {1, 2}), expand_dims(places, {1})), Element::kFloat);
  const Tensor spectra = apply(graph::kFourierTransform, {false}, {with_length(pulses, -1, two)});
  const Tensor y = matrix_multiply(squeeze(x, {-1}), flatten(with_length(spectra, 1, bins), {1}));
  return reshape(y, shape_with(y, -1, concatenate({bins, two})));
}

}  // namespace weebill::builder
