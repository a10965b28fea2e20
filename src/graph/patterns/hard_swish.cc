#include "graph/patterns/patterns.h"

namespace weebill::graph::patterns {
namespace {

constexpr Symbol x{"x"};
constexpr Scalar factor{"factor"};
constexpr Scalar gain{"gain"};
constexpr Scalar slope{"slope"};
constexpr Scalar shift{"shift"};
constexpr Scalar top{"top"};

/// The gate rises from 0 at −3 to 1 at 3. Exporters divide by 6 before the sum, before the clamp or after it.
bool holds(const Match& match) {
  const double inner = match[gain] / match[top];
  return match.is_near(match[factor] * match[top], 1) && match.is_near(inner * match[slope], 1.0 / 6) &&
         match.is_near(inner * match[shift], 0.5);
}

}  // namespace

constinit const Pattern kHardSwish{
    .formula = factor * x * clamp(gain * (slope * x + shift), 0, top),
    .holds = holds,
    .rewrite = to_unary<xnn_unary_hardswish, x>,
};

}  // namespace weebill::graph::patterns
