#include "graph/patterns/patterns.h"
#include "graph/primitives/attention.h"
#include "graph/primitives/softmax.h"

namespace weebill::graph::patterns {
namespace {

constexpr Symbol query{"query"};
constexpr Symbol key{"key"};
constexpr Symbol value{"value"};
constexpr Symbol mask{"mask"};
constexpr Scalar scale{"scale"};
constexpr Scalar query_scale{"query_scale"};
constexpr Scalar key_scale{"key_scale"};
constexpr Formula kLogits = scale * matmul(query_scale * query, key_scale* key);

float whole_scale(const Match& match) {
  return static_cast<float>(match[scale] * match[query_scale] * match[key_scale]);
}

/// The op takes no vectors. With more than four axes, or a mask of one column, it is slower than the separate nodes.
bool holds(const Match& match) {
  const auto has_axes = [&](Symbol operand, size_t fewest) {
    const Shape* shape = match.value(operand).shape.ranked();
    return match.value(operand).type == Type{Element::kFloat} && shape != nullptr && shape->rank >= fewest &&
           shape->rank <= 4;
  };
  return has_axes(query, 2) && has_axes(key, 2) && has_axes(value, 2) && std::isnormal(whole_scale(match)) &&
         (!match.has(mask) || (has_axes(mask, 1) && match.value(mask).shape.from_end(0) != 1));
}

Status rewrite(const Match& match) {
  const ValueId inputs[] = {match[query], match[key], match[value], match[mask]};
  return match.replace(kAttention, {whole_scale(match)}, Operands(inputs, match.has(mask) ? 4 : 3));
}

}  // namespace

constinit const Pattern kDotProductAttention{
    .formula = matmul(unshared(op<kSoftmax>((kLogits + mask) | kLogits)), value),
    .holds = holds,
    .rewrite = rewrite,
};

}  // namespace weebill::graph::patterns
