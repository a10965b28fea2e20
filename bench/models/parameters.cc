#include "bench/models/parameters.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <valarray>

namespace weebill::bench {
namespace {

/// A sample of the values that a tensor is expected to hold. Following these through the network stands in for
/// running it.
using Sample = std::valarray<float>;
constexpr size_t kSampleSize = 2048;

// The share of a convolution's deviation that is a fixed offset for each channel, and so survives a spatial mean.
constexpr float kOffsetShare = 0.4F;

float mean_of(const Sample& sample) { return sample.sum() / kSampleSize; }

class Seeder {
 public:
  Tensor uniform(size_t count, float deviation) {
    Tensor values(Element::kFloat, count);
    values.randomize(seed_++, -std::sqrt(3.0) * deviation, std::sqrt(3.0) * deviation);
    return values;
  }

  Sample uniform_sample(float deviation) { return {uniform(kSampleSize, deviation).data<float>(), kSampleSize}; }

  Sample bell_sample(float centre, float deviation) {
    Sample sum(centre, kSampleSize);
    for (int term = 0; term < 4; ++term) sum += uniform_sample(deviation / 2);
    return sum;
  }

 private:
  uint64_t seed_ = 0;
};

/// The share of a convolution's taps that fall on the image rather than its padding.
float coverage(const Layer& layer) {
  const size_t size = layer.input_shape.width;
  const size_t outputs = layer.output_shape.width;
  const size_t padding = (std::max((outputs - 1) * layer.stride + layer.kernel, size) - size) / 2;
  size_t inside = 0;
  for (size_t output = 0; output < outputs; ++output) {
    const size_t first = output * layer.stride;
    inside += std::min(first + layer.kernel, padding + size) - std::max(first, padding);
  }
  const float share = static_cast<float>(inside) / static_cast<float>(outputs * layer.kernel);
  return share * share;
}

/// FP32 filters whose sums over values like `input` have this centre and deviation.
Filters draw_filters(const Layer& layer, const Sample& input, float centre, float deviation, Seeder& seeder) {
  const size_t channels = layer.output_shape.channels;
  const size_t size = layer.filter_size();
  const float covered = coverage(layer);
  const float tap_mean = mean_of(input) * covered;
  const float tap_variance = mean_of(input * input) * covered - tap_mean * tap_mean;
  const float gain = deviation * std::sqrt((1 - kOffsetShare * kOffsetShare) / (tap_variance * size));

  Filters filters = {seeder.uniform(channels * size, gain), seeder.uniform(channels, deviation * kOffsetShare)};
  auto* const weights = filters.weights.data<float>();
  // Trained weights have outliers, which move an unsigned zero point off the middle.
  weights[0] = 2.2F * gain;
  for (size_t channel = 0; channel < channels; ++channel) {
    float sum = 0;
    for (const float weight : std::span(weights + channel * size, size)) sum += weight;
    filters.bias.data<float>()[channel] += centre - tap_mean * sum;
  }
  return filters;
}

/// Spreads the values, and zero, over the element's range.
xnn_quantization_params quantization_for(std::span<const float> values, Element element) {
  if (!is_integer(element)) return {0, 1};
  const auto [least, most] = std::ranges::minmax(values);
  const float low = std::min(least, 0.0F);
  const float scale = (std::max(most, 0.0F) - low) / 255;
  return {static_cast<int32_t>(std::lrint(-low / scale)) - (element == Element::kInt8 ? 128 : 0), scale};
}

Filters convert(const Filters& real, Element element, float input_scale) {
  const size_t channels = real.bias.size();
  const size_t size = real.weights.size() / channels;
  const std::span<const float> weights(real.weights.data<float>(), real.weights.size());
  Filters filters = {{element, weights.size()}, {is_integer(element) ? Element::kInt32 : element, channels}};
  auto [zero_point, scale] = element == Element::kUint8 ? quantization_for(weights, element)  //
                                                        : xnn_quantization_params{0, 1};
  filters.zero_point = static_cast<uint8_t>(zero_point);
  for (size_t channel = 0; channel < channels; ++channel) {
    const std::span<const float> filter = weights.subspan(channel * size, size);
    if (element == Element::kInt8) {
      const auto [least, most] = std::ranges::minmax(filter);
      scale = std::max(-least, most) / 127;
    }
    filters.scales.push_back(scale);
    filters.bias.set(channel, real.bias.get(channel) / (input_scale * scale));
    for (size_t tap = 0; tap < size; ++tap) filters.weights.set(channel * size + tap, filter[tap] / scale + zero_point);
  }
  return filters;
}

Sample clamped(Sample sample, Clamp clamp) {
  for (float& value : sample) value = std::clamp(value, clamp.min, clamp.max);
  return sample;
}

/// What a layer without weights makes of its inputs.
Sample pass_through(const Layer& layer, const Sample& input, const Sample& second) {
  switch (layer.kind) {
    case Layer::Kind::kAdd:
      return input + second;
    case Layer::Kind::kMultiply:
      return input * second;
    case Layer::Kind::kHardSwish:
      return input * clamped(input / 6.0F + 0.5F, {0, 1});
    default: {
      // Channels differ by more than their offsets, since the layers before have offsets too.
      const float kept = std::sqrt(0.5F + 0.5F / static_cast<float>(layer.input_shape.pixels()));
      return (input - mean_of(input)) * kept + mean_of(input);
    }
  }
}

}  // namespace

Parameters::Parameters(const ModelSpec& spec) : input(spec.element, spec.batch * spec.network.input_shape.elements()) {
  Seeder seeder;
  std::vector<Sample> samples;
  const auto add_tensor = [&](Sample sample) {
    quantization.push_back(quantization_for({&sample[0], kSampleSize}, spec.element));
    samples.push_back(std::move(sample));
  };
  input.randomize(0);
  add_tensor(seeder.uniform_sample(1 / std::sqrt(3.0F)));

  const std::vector<Layer>& layers = spec.network.layers;
  filters.resize(layers.size());
  for (size_t index = 0; index < layers.size(); ++index) {
    const Layer& layer = layers[index];
    if (layer.kind != Layer::Kind::kConvolution) {
      add_tensor(pass_through(layer, samples[layer.input], samples[layer.second_input]));
      continue;
    }
    // Sums that centre on an activation's bend would make the network chaotic, and grow rounding errors without bound.
    const bool swishes = index + 1 < layers.size() && layers[index + 1].kind == Layer::Kind::kHardSwish;
    const float centre = layer.clamp.min == 0 || swishes ? std::min(2.0F, layer.clamp.max / 2) : 0;
    const float deviation = std::min(1.5F, layer.clamp.max / 4);
    filters[index] = draw_filters(layer, samples[layer.input], centre, deviation, seeder);
    if (spec.element != Element::kFloat) {
      filters[index] = convert(filters[index], spec.element, quantization[layer.input].scale);
    }
    add_tensor(clamped(seeder.bell_sample(centre, deviation), layer.clamp));
  }
}

}  // namespace weebill::bench
