#include "backends/reference/products.h"

#include <numeric>

#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/support/gemm_operands.h"

namespace weebill::backends::reference {

namespace {

/// It works in FP32, since a step more or less in one element would count as straying.
void round_blocks(Reals& numbers, size_t size) {
  for (size_t first = 0; first < numbers.size(); first += size) {
    const std::span block(&numbers[first], size);
    double largest = 0;
    for (const double x : block) largest = greatest(largest, std::fabs(x));
    const float steps_per_unit = INT8_MAX / static_cast<float>(largest);
    for (double& x : block)
      x = !std::isfinite(largest) ? NAN
          : largest < 1e-35       ? 0
                                  : std::nearbyint(static_cast<float>(x) * steps_per_unit) * largest / INT8_MAX;
  }
}

}  // namespace

Products::Products(Call& node) : node_(node), inputs_(node.reals()), sums_(node.output().shape.elements()) {
  Value filter = node.input(kFilter);
  const Type& input = node.input().type;
  // The scales of a batch of matrices lie along no single axis.
  if (node.is(kMatrixMultiply) && filter.type.scaling == Scaling::kPerChannel)
    filter.type.scaling = Scaling::kPerTensor;
  weights = read_reals(filter, input.scaling == Scaling::kDynamic && filter.type.zero_point == 0);
  if (const auto* attributes = node.as(kFullyConnected); attributes != nullptr && attributes->rounds_input)
    round_blocks(inputs_, std::gcd(filter.type.block_size, 256U));
  if (node.precision != Element::kFloat) {
    for (Reals* operand : {&inputs_, &weights}) {
      for (double& x : *operand) {
        const auto wide = static_cast<float>(x);
        x = node.precision == Element::kHalf ? to_float(to_half(wide)) : to_float(to_bfloat16(wide));
      }
    }
  }
  if (node.has_input(kBias)) {
    // It is in the units of the sums if it is an integer, and as in XNNPACK, if only the weights are.
    const bool is_scaled = !node.input(kBias).type.is_real() ||
                           (input.is_real() && !filter.type.is_real() && filter.type.scaling != Scaling::kPerBlock);
    Reals bias = stored_numbers<double>(node.input(kBias));
    for (size_t channel = 0; is_scaled && channel < bias.size(); ++channel) {
      bias[channel] *= double{input.scale} *
                       (filter.type.scales == nullptr ? filter.type.scale : at<float>(filter.type.scales)[channel]);
    }
    for (size_t index = 0; index < sums_.size(); ++index) sums_[index] = bias[index % bias.size()];
  }
  for (const double sum : sums_) magnitudes_.push_back(std::fabs(sum));
}

void Products::add(size_t output, size_t first_input, size_t first_weight, size_t count, size_t stride) {
  const double* const inputs = inputs_.data();
  const double* const factors = weights.data();
  double sum = 0;
  double magnitude = 0;
  for (size_t index = 0; index < count; ++index) {
    const double term = inputs[first_input + index] * factors[first_weight + index * stride];
    sum += term;
    magnitude += std::fabs(term);
  }
  sums_[output] += sum;
  magnitudes_[output] += magnitude;
}

void Products::give(size_t depth) const {
  node_.give(sums_, magnitudes_);
  if (node_.precision != Element::kHalf) return;
  // FP16 arithmetic also rounds its sums, 64 terms at a time. Those errors add up like a random walk, to about 3
  // roundings of the terms' magnitudes at worst, and this allows 16. Tiny sums err by FP16's least step instead.
  for (size_t index = 0; index < node_.bounds.size(); ++index) {
    if (std::isfinite(magnitudes_[index]))
      node_.bounds[index] += 16 * 0x1p-11 * magnitudes_[index] + static_cast<double>(depth) * 0x1p-25;
  }
}

}  // namespace weebill::backends::reference
