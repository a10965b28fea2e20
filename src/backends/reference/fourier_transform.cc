#include "graph/primitives/fourier_transform.h"

#include <complex>
#include <numbers>

#include "backends/reference/formula.h"

namespace weebill::backends::reference {

template <>
void formula<kFourierTransform>(Call& node) {
  const bool is_inverse = node.attributes<FourierAttributes>().is_inverse;
  const size_t length = node.input().shape.from_end(1);
  const auto count = static_cast<double>(length);
  std::vector<std::complex<double>> factors(length);
  for (size_t index = 0; index < length; ++index)
    factors[index] = std::polar(is_inverse ? 1 / count : 1,
                                (is_inverse ? 2 : -2) * std::numbers::pi * static_cast<double>(index) / count);
  const Reals input = node.reals();
  Reals results(input.size());
  Reals magnitudes(input.size());
  for (size_t place = 0; place < input.size() / 2; ++place) {
    const double* const signal = &input[2 * (place - place % length)];
    for (size_t index = 0; index < length; ++index) {
      const auto term =
          std::complex(signal[2 * index], signal[2 * index + 1]) * factors[uint64_t{index} * (place % length) % length];
      results[2 * place] += term.real();
      results[2 * place + 1] += term.imag();
      magnitudes[2 * place + 1] = magnitudes[2 * place] += std::abs(term.real()) + std::abs(term.imag());
    }
  }
  node.give(results, magnitudes);
}

}  // namespace weebill::backends::reference
