#include "test/support/weights.h"

#include <algorithm>
#include <numeric>

namespace weebill::test {
namespace {

/// Zero points near the middle keep long sums from saturating, and those at the ends test the corrections.
int32_t draw_zero_point(Random& random, Element element) {
  const int32_t as_unsigned =
      random.one_in(4) ? random.pick({0, 255, random.integer(0, 255)}) : random.integer(125, 130);
  return as_unsigned - (element == Element::kInt8 ? 128 : 0);
}

}  // namespace

PixelType pixel_type(Element element) {
  constexpr Element kInOrder[] = {Element::kFloat, Element::kHalf, Element::kInt8};
  return static_cast<PixelType>(std::ranges::find(kInOrder, element) - kInOrder);
}

Weights::Weights(Random& random, const GemmType& gemm, size_t columns, size_t depth, bool depth_first, Library library,
                 size_t matrices)
    : arguments{&gemm}, columns_(columns), depth_(depth), library_(library) {
  draw_kernel(random, depth_first, matrices);
  draw_scales(random);
  const bool is_clamped = random.one_in(3);
  if (gemm.requantizes()) {
    const float lowest = gemm.output == Element::kInt8 ? -128 : 0;
    arguments.input = {draw_zero_point(random, gemm.input), random.real(0.5F, 1) / 128};
    arguments.output = {draw_zero_point(random, gemm.output), random.real(0.5F, 1) / 128};
    arguments.output_min = lowest + (is_clamped ? random.integer(0, 127) : 0);
    arguments.output_max = lowest + (is_clamped ? random.integer(128, 255) : 255);
    biases_ = random_values(random, PixelType::kS8, columns);
    for (double& bias : biases_) bias *= 37;
  } else {
    if (is_clamped) arguments.output_min = random.pick({-0.5F, 0.0F});
    if (is_clamped) arguments.output_max = random.pick({0.75F, INFINITY});
    biases_ = random_values(random, gemm.weights == Element::kHalf ? PixelType::kF16 : PixelType::kF32, columns);
  }

  if (!gemm.has_integer_input() && gemm.has_integer_weights()) {
    for (double& bias : biases_) bias *= 32;
  }

  if (random.one_in(5)) {
    biases_.assign(columns, 0);
  } else if (gemm.requantizes()) {
    std::vector<double> wrapped = biases_;
    for (double& bias : wrapped) bias += bias < 0 ? 0x1p32 : 0;
    arguments.bias = keep(random, PixelType::kU32, wrapped);
  } else {
    arguments.bias = keep(random, gemm.weights == Element::kHalf ? PixelType::kF16 : PixelType::kF32, biases_);
  }
}

const void* Weights::keep(Random& random, PixelType type, const std::vector<double>& values) {
  buffers_.emplace_back(type, 1, values.size(), values.size(), random.edge(), library_).assign(values);
  return buffers_.back().data();
}

void Weights::draw_kernel(Random& random, bool depth_first, size_t matrices) {
  const GemmType& type = *arguments.type;
  const bool is_nibbles = type.weights == Element::kInt4;
  int32_t& zero_point = arguments.kernel_zero_point;
  if (type.weights == Element::kUint8) zero_point = draw_zero_point(random, type.weights);
  if (is_nibbles) zero_point = !type.is_dynamic() ? random.integer(0, 15) : random.pick({0, 8});
  if (type.scales == WeightScales::kPerBlock) zero_point = 8;

  const size_t width = columns_ / matrices;
  const size_t line = depth_first ? width : round_up(depth_, is_nibbles ? 2 : 1);
  const size_t lines = matrices * (depth_first ? depth_ : width);
  std::vector<double> stored =
      random_values(random, pixel_type(type.weights), divide_up(lines * line, is_nibbles ? 2 : 1));
  if (!type.has_integer_weights()) {
    // Sums stay near 1 at any depth. A power of two keeps the weights exact in FP16, unless it makes them denormal.
    const double amplitude = std::exp2(-std::floor(std::log2(depth_) / 2));
    for (double& value : stored) value = std::abs(value) * amplitude < 0x1p-14 ? 0 : value * amplitude;
  }
  values_.resize(columns_ * depth_);
  for (size_t column = 0; column < columns_; ++column) {
    for (size_t k = 0; k < depth_; ++k) {
      const size_t index = depth_first ? (column / width * depth_ + k) * line + column % width : column * line + k;
      double value = is_nibbles ? static_cast<int>(stored[index / 2]) >> (index % 2 * 4) & 15 : stored[index];
      if (is_nibbles && type.is_dynamic() && zero_point == 0 && value >= 8) value -= 16;
      values_[column * depth_ + k] = value - zero_point;
    }
  }
  // XNNPACK multiplies by the nibble that pads a row, which must therefore stand for 0.
  for (size_t row = 1; row <= lines && !depth_first && line != depth_ && library_ == Library::kXnnpack; ++row) {
    stored[row * line / 2 - 1] = std::fmod(stored[row * line / 2 - 1], 16) + 16 * zero_point;
  }
  arguments.kernel = keep(random, pixel_type(type.weights), stored);
}

void Weights::draw_scales(Random& random) {
  const GemmType& type = *arguments.type;
  if (type.scales == WeightScales::kNone) return;
  size_t count = type.scales == WeightScales::kPerTensor ? 1 : columns_;
  if (type.scales == WeightScales::kPerBlock) {
    arguments.block_size = std::gcd(depth_, random.pick<size_t>({32, 64, 96, 1024, depth_}));
    count *= depth_ / arguments.block_size;
  }
  const float largest =
      std::ldexp(1 / std::sqrt(static_cast<float>(depth_)), 1 - static_cast<int>(bits_of(type.weights)));
  std::vector<double> bytes;
  for (size_t index = 0; index < count; ++index) {
    const auto bits = bits_as<uint32_t>(random.real(largest / 2, largest));
    scales_.push_back(bits_as<float>(type.scales == WeightScales::kPerBlock ? bits & 0xFFFF0000 : bits));
    bytes.insert(bytes.end(), {1.0 * (bits >> 16 & 255), 1.0 * (bits >> 24)});
  }
  tensor_scale = static_cast<float>(scales_[0]);
  arguments.kernel_scale = type.scales == WeightScales::kPerBlock ? keep(random, PixelType::kU8, bytes)
                                                                  : keep(random, PixelType::kF32, scales_);
}

void Weights::drop_bias_and_clamp() {
  biases_.assign(columns_, 0);
  arguments.bias = nullptr;
  arguments.output_min = -INFINITY;
  arguments.output_max = INFINITY;
}

std::vector<xnn_quantization_params> Weights::draw_quantization(Random& random, size_t count) const {
  std::vector<xnn_quantization_params> all(count, arguments.input);
  if (arguments.type->is_dynamic()) {
    for (auto& row : all) row = {random.integer(-128, 127), random.real(0.5F, 1) / 256};
  }
  // XNNPACK may finish the last row with any of the entries after it.
  if (library_ == Library::kXnnpack && count != 0) all.resize(count + kXnnpackExtraQuantizations, all.back());
  return all;
}

double Weights::scale_at(size_t column, size_t k) const {
  if (arguments.block_size != 0) return scales_[(column * depth_ + k) / arguments.block_size];
  return scales_.empty() ? 1 : scales_[column % scales_.size()];
}

double Weights::output_for(std::span<const double> inputs, size_t column, float input_scale) const {
  const double* weights = &values_[column * depth_];
  const bool is_requantized = arguments.type->requantizes();
  const size_t block = arguments.block_size == 0 ? depth_ : arguments.block_size;
  double sum = 0;
  for (size_t k = 0; k < depth_; k += block) {
    sum += std::inner_product(weights + k, weights + k + block, &inputs[k], 0.0) *
           (is_requantized ? 1 : scale_at(column, k) * input_scale);
  }
  sum += biases_[column] * (arguments.type->has_integer_input() ? 1 : scale_at(column, 0));
  if (is_requantized) {
    const float scale = input_scale * static_cast<float>(scale_at(column, 0)) / arguments.output.scale;
    sum = double{std::nearbyint(static_cast<float>(sum) * scale)} + arguments.output.zero_point;
  }
  return std::clamp<double>(sum, arguments.output_min, arguments.output_max);
}

double Weights::tolerance(const std::vector<double>& expected) const {
  if (arguments.type->requantizes()) return 0;
  double largest = 1;
  for (const double value : expected) largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
  const double summing = 3e-7 * std::sqrt(depth_);
  return largest * (rounding_of(pixel_type(arguments.type->output)) + summing);
}

}  // namespace weebill::test
