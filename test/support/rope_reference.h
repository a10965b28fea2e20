#pragma once

#include <cstddef>
#include <vector>

namespace weebill::test {

/// Rotates [batch, tokens, heads, channels] values by [tokens, channels] weights.
inline std::vector<double> rope_reference(const std::vector<double>& input, const std::vector<double>& weights,
                                          size_t heads, size_t channels) {
  std::vector<double> output(input.size());
  const size_t pairs = channels / 2;
  for (size_t head = 0; head < input.size() / channels; ++head) {
    const double* cosines = &weights[head / heads * channels % weights.size()];
    const double* sines = cosines + pairs;
    for (size_t i = 0, real = head * channels; i < pairs; ++i, ++real) {
      output[real] = input[real] * cosines[i] - input[real + pairs] * sines[i];
      output[real + pairs] = input[real] * sines[i] + input[real + pairs] * cosines[i];
    }
  }
  return output;
}

}  // namespace weebill::test
