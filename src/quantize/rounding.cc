#include "quantize/rounding.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace weebill::quantize {
namespace {

constexpr float kSmallestScale = 1e-30F;
constexpr float kLastNibble = 15;

/// For a number below 2^22. Unlike a call, this is vectorized.
float nearest(float number) { return number + 0x1.8p23F - 0x1.8p23F; }

struct Grid {
  float scale;
  float zero_point;

  float steps(float weight) const {
    return nearest(std::min(std::max(weight * (1 / scale), -zero_point), kLastNibble - zero_point));
  }

  /// The squared error, and the scale that would suit these steps best.
  std::pair<float, float> fit(std::span<const float> weights) const {
    constexpr size_t kLanes = 16;
    float errors[kLanes] = {};
    float products[kLanes] = {};
    float squares[kLanes] = {};
    for (size_t first = 0; first < weights.size(); first += kLanes) {
      for (size_t lane = 0; lane < kLanes; ++lane) {
        const float weight = weights[first + lane];
        const float step = steps(weight);
        errors[lane] += (weight - step * scale) * (weight - step * scale);
        products[lane] += weight * step;
        squares[lane] += step * step;
      }
    }
    const auto sum = [](const float(&lanes)[kLanes]) { return std::accumulate(lanes, lanes + kLanes, 0.0F); };
    return {sum(errors), sum(products) / std::max(sum(squares), 1.0F)};
  }
};

}  // namespace

double round_to_bytes(std::span<const float> weights, int8_t* bytes, float& scale) {
  const auto [low, high] = std::ranges::minmax(weights);
  scale = std::max(std::max(-low, high) / INT8_MAX, kSmallestScale);
  double error = 0;
  for (const float weight : weights) {
    const float step = nearest(weight / scale);
    *bytes++ = static_cast<int8_t>(step);
    error += std::pow(double{weight} - step * scale, 2);
  }
  return error;
}

double round_to_nibbles(std::span<const float> weights, uint8_t* nibbles, BFloat16& scale, uint8_t& zero_point) {
  const auto [least, greatest] = std::ranges::minmax(weights);
  const float low = std::min(least, 0.0F);
  const float whole_step = std::max(std::max(greatest, 0.0F) / kLastNibble - low / kLastNibble, kSmallestScale);
  const auto grid = [](float step, float zero) {
    return Grid{to_float(to_bfloat16(std::max(step, kSmallestScale))), std::clamp(zero, 0.0F, kLastNibble)};
  };
  Grid best = grid(whole_step, nearest(-low / whole_step));
  std::pair<float, float> best_fit = best.fit(weights);
  const auto consider = [&](Grid other) {
    if (const auto fit = other.fit(weights); fit.first < best_fit.first)
      std::tie(best, best_fit) = std::pair(other, fit);
  };
  const float below = std::floor(-low / whole_step);
  for (const float share : {0.86F, 0.9F, 0.93F, 0.96F, 0.99F, 1.02F, 1.05F}) {
    for (const float zero : {below, below + 1}) consider(grid(whole_step * share, zero));
  }
  consider(grid(best_fit.second, best.zero_point));
  scale = to_bfloat16(best.scale);
  zero_point = static_cast<uint8_t>(best.zero_point);
  for (const float weight : weights) *nibbles++ = static_cast<uint8_t>(best.steps(weight) + best.zero_point);
  return best_fit.first;
}

}  // namespace weebill::quantize
