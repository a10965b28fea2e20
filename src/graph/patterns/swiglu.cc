#include "graph/patterns/patterns.h"
#include "graph/primitives/binary.h"

namespace weebill::graph::patterns {
namespace {

constexpr Symbol gate{"gate"};
constexpr Symbol x{"x"};

/// A gate that broadcasts would be computed several times over.
bool holds(const Match& match) { return match.value(gate).shape == match.value(x).shape; }

Status rewrite(const Match& match) { return match.replace(kBinary, kBinarySwiglu, {match[gate], match[x]}); }

}  // namespace

constinit const Pattern kSwiglu{.formula = unshared(unary<kUnarySilu>(gate)) * x, .holds = holds, .rewrite = rewrite};

}  // namespace weebill::graph::patterns
