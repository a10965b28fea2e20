#include <numbers>

#include "graph/patterns/patterns.h"

namespace weebill::graph::patterns {
namespace {

constexpr Symbol x{"x"};
constexpr double kSlope = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
constexpr double kCubic = 0.044715;

}  // namespace

constinit const Pattern kTanhGelu{
    .formula = 0.5 * x * (1 + tanh(kSlope * (x + kCubic * x * x * x) | kSlope * x * (1 + kCubic * x * x))),
    .rewrite = to_unary<kUnaryTanhGelu, x>,
};

}  // namespace weebill::graph::patterns
