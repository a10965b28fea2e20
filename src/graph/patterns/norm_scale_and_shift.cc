#include "graph/patterns/patterns.h"
#include "graph/primitives/normalize.h"

namespace weebill::graph::patterns {
namespace {

constexpr Symbol x{"x"};
constexpr Symbol norm{"norm"};
constexpr Symbol scale{"scale"};
constexpr Symbol shift{"shift"};

constexpr Formula normalize(const auto&... inputs) { return unshared(named(norm, op<kNormalize>(inputs...))); }

/// The length of the norm's rows, which a scale that it has already tells too.
size_t row_length(const Match& match) {
  const NodeRef node = match.producer(norm);
  return node.has_input(1) ? node.input(1).shape.elements() : node.input().shape.from_end(0);
}

bool holds(const Match& match) {
  const NodeRef node = match.producer(norm);
  const Value& vector = match.value(match.has(shift) ? shift : scale);
  if (node.as(kNormalize)->axis != -1 || !vector.is_constant() || !vector.shape.has_rank(1)) return false;
  return row_length(match) == vector.shape.elements() ||
         (row_length(match) == kUnknown && vector.shape.elements() > 1 && !node.has_input(1));
}

Status rewrite(const Match& match) {
  NormalizeAttributes attributes = *match.producer(norm).as(kNormalize);
  // A row of unknown length may turn out to have one element.
  if (row_length(match) == kUnknown) attributes.broadcasts = 1;
  return match.replace(kNormalize, attributes, {match[x], match[scale], match[shift]});
}

}  // namespace

constinit const Pattern kNormScaleAndShift{
    .formula = normalize(x) * scale | ((normalize(x) | normalize(x, scale)) + shift),
    .holds = holds,
    .rewrite = rewrite,
};

}  // namespace weebill::graph::patterns
