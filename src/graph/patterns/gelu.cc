#include <numbers>

#include "graph/patterns/patterns.h"

namespace weebill::graph::patterns {
namespace {

constexpr Symbol x{"x"};

}  // namespace

constinit const Pattern kGelu{
    .formula = 0.5 * x * (1 + erf(x / std::numbers::sqrt2)),
    .rewrite = to_unary<xnn_unary_gelu, x>,
};

}  // namespace weebill::graph::patterns
