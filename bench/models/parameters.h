#pragma once

#include <xnnpack.h>

#include <cstdint>
#include <vector>

#include "bench/models/spec.h"
#include "bench/support/tensor.h"

namespace weebill::bench {

/// A convolution's constants, with the weights as [outputs, kernel, kernel, inputs of a group].
struct Filters {
  Tensor weights = {Element::kFloat, 0};
  Tensor bias = {Element::kFloat, 0};
  // For integer weights: the scale of each output channel, and the zero point of all.
  std::vector<float> scales = {};
  uint8_t zero_point = 0;
};

/// Seeded constants and input. Each layer's weights are scaled for the values that reach it, as batch normalization
/// would have it, so that activations neither fade nor saturate, and a wrong result anywhere shows in the logits.
struct Parameters {
  explicit Parameters(const ModelSpec& spec);

  Tensor input;
  /// For each layer. Only a convolution's hold anything.
  std::vector<Filters> filters;
  /// For each tensor. In a floating-point model they are the identity.
  std::vector<xnn_quantization_params> quantization;
};

}  // namespace weebill::bench
