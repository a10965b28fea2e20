#include "graph/patterns/patterns.h"

namespace weebill::graph::patterns {
namespace {

constexpr Symbol x{"x"};

}  // namespace

constinit const Pattern kSilu{.formula = x * sigmoid(x), .rewrite = to_unary<kUnarySilu, x>};

}  // namespace weebill::graph::patterns
