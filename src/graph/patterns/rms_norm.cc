#include "graph/patterns/patterns.h"
#include "graph/primitives/normalize.h"

namespace weebill::graph::patterns {
namespace {

constexpr Symbol x{"x"};
constexpr Scalar epsilon{"epsilon"};

bool holds(const Match& match) { return match.value(x).type.element == Element::kFloat; }

Status rewrite(const Match& match) {
  return match.replace(kNormalize, {.axis = -1, .epsilon = static_cast<float>(match[epsilon]), .centres = 0},
                       {match[x], kNoValue, kNoValue});
}

}  // namespace

constinit const Pattern kRmsNorm{
    .formula = over_root(x, row_mean(square(x)) + epsilon), .holds = holds, .rewrite = rewrite};

}  // namespace weebill::graph::patterns
