#include "backends/reals.h"

#include "graph/primitives/support/numbers.h"

namespace weebill::backends {

namespace {

using graph::Scaling;

void scale_channels(const graph::Value& value, std::span<double> numbers) {
  const graph::Type& type = value.type;
  const graph::Shape& shape = value.shape.settled();
  const bool has_blocks = type.scaling == Scaling::kPerBlock;
  std::vector<double> scales(value.scale_count());
  graph::load_numbers(has_blocks ? type.block_scale_element : Element::kFloat, type.scales, 0, 1, scales.size(),
                      scales.data());
  const size_t channels = shape[type.axis];
  const size_t inner = shape.product(type.axis + 1, shape.rank);
  // How many of each channel's elements have gone by.
  std::vector<size_t> seen(channels);
  for (size_t index = 0; index < numbers.size(); ++index) {
    const size_t channel = index / inner % channels;
    const size_t scale =
        has_blocks ? channel * (scales.size() / channels) + seen[channel]++ / type.block_size : channel;
    const int zero_point = type.zero_points == nullptr      ? type.zero_point
                           : type.element == Element::kInt8 ? at<int8_t>(type.zero_points)[scale]
                                                            : at<uint8_t>(type.zero_points)[scale];
    const float* const codebook = numbers_of(type.codebook);
    numbers[index] = (codebook != nullptr ? codebook[static_cast<int>(numbers[index])] : numbers[index] - zero_point) *
                     scales[scale];
  }
}

}  // namespace

std::vector<double> read_reals(const graph::Value& value, bool has_signed_nibbles) {
  const graph::Type& type = value.type;
  std::vector<double> reals(value.shape.elements());
  if (reals.empty()) return reals;
  if (type.bits() >= 8) {
    graph::load_numbers(type.element, value.data, 0, 1, reals.size(), reals.data());
  } else {
    for (size_t index = 0; index < reals.size(); ++index) {
      const int byte = at<uint8_t>(value.data)[index / 2];
      const int nibble = index % 2 == 0 ? byte % 16 : byte / 16;
      reals[index] = has_signed_nibbles && nibble >= 8 ? nibble - 16 : nibble;
    }
  }
  switch (type.scaling) {
    case Scaling::kNone:
      break;
    case Scaling::kPerTensor:
      for (double& x : reals) x = (x - type.zero_point) * type.scale;
      break;
    case Scaling::kPerChannel:
    case Scaling::kPerBlock:
      scale_channels(value, reals);
      break;
    case Scaling::kDynamic:
      for (size_t index = 0, width = reals.size() / value.quantization_count(); index < reals.size(); ++index) {
        const auto [zero_point, scale] = value.quantizations()[index / width];
        reals[index] = (reals[index] - zero_point) * scale;
      }
  }
  return reals;
}

void write_reals(std::span<const double> reals, const graph::Value& value, graph::Clamp clamp) {
  const graph::Type& type = value.type;
  const auto [min, max] = type.stored(clamp);
  std::vector<double> numbers(reals.begin(), reals.end());
  for (double& x : numbers) {
    if (type.scaling != Scaling::kNone) x = (std::isnan(x) ? 0 : std::nearbyint(x / type.scale)) + type.zero_point;
    x = x < min ? min : x > max ? max : x;
  }
  graph::store_numbers(type.element, value.data, 0, numbers.size(), numbers.data());
}

}  // namespace weebill::backends
