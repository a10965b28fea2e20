#include "graph/patterns/patterns.h"
#include "graph/primitives/attention.h"
#include "graph/primitives/binary.h"
#include "graph/primitives/softmax.h"

namespace weebill::graph::patterns {
namespace {

constexpr Symbol query{"query"};
constexpr Symbol key{"key"};
constexpr Symbol value{"value"};
constexpr Symbol mask{"mask"};
constexpr Symbol weights{"weights"};
constexpr Symbol bias{"bias"};
constexpr Symbol sum{"sum"};
constexpr Symbol zero{"zero"};
constexpr Scalar cap{"cap"};
constexpr Scalar scale{"scale"};
constexpr Scalar query_scale{"query_scale"};
constexpr Scalar key_scale{"key_scale"};
constexpr Formula kLogits = scale * matmul(query_scale * query, key_scale* key);

constexpr Formula kWeights = op<kSoftmax>((kLogits + mask) | kLogits);
/// PyTorch writes this so that a query whose keys are all masked gives zeros.
constexpr Formula kSafeWeights =
    generic<Elementwise::kWhere>(generic<Elementwise::kNotEqual>(named(weights, kWeights), weights), zero, weights);

bool is_zero(const Value& constant) {
  return constant.is_constant() && constant.shape.elements() == 1 && constant.shape.least_rank() <= 2 &&
         *at<float>(constant.data) == 0;
}

bool has_cap(const Match& match) { return !std::isnan(match[cap]); }

float whole_scale(const Match& match) {
  return static_cast<float>(match[scale] * match[query_scale] * match[key_scale] * (has_cap(match) ? match[cap] : 1));
}

/// The op takes no vectors, and is written for four axes at most.
bool holds(const Match& match) {
  const auto has_axes = [&](Symbol operand, size_t fewest) {
    const Shape* shape = match.value(operand).shape.ranked();
    return match.value(operand).type == Type{Element::kFloat} && shape != nullptr && shape->rank >= fewest &&
           shape->rank <= 4;
  };
  return has_axes(query, 2) && has_axes(key, 2) && has_axes(value, 2) && std::isnormal(whole_scale(match)) &&
         (!match.has(mask) || (has_axes(mask, 1) && match.value(mask).shape.from_end(0) != 1)) &&
         (!match.has(bias) || has_axes(bias, 1)) &&
         (!has_cap(match) || (match[cap] > 0 && std::isnormal(static_cast<float>(match[cap])))) &&
         (!match.has(zero) || is_zero(match.value(zero)));
}

Status rewrite(const Match& match) {
  if (match.has(bias)) WEEBILL_TRY(match.replace(sum, kBinary, xnn_binary_add, {match[bias], match[mask]}));
  const ValueId inputs[] = {match[query], match[key], match[value], match[match.has(bias) ? sum : mask]};
  return match.replace(kAttention,
                       {.scale = whole_scale(match),
                        .cap = has_cap(match) ? static_cast<float>(match[cap]) : 0,
                        .blind_queries = match.has(zero) ? BlindQueries::kZero : BlindQueries::kNan},
                       Operands(inputs, match.has(mask) ? 4 : 3));
}

}  // namespace

constinit const Pattern kDotProductAttention{
    .formula = matmul(unshared(kWeights | kSafeWeights), value),
    .holds = holds,
    .rewrite = rewrite,
};

/// With Gemma's soft cap, or with a bias for the distance between tokens.
constinit const Pattern kAdjustedAttention{
    .formula = matmul(
        unshared(op<kSoftmax>((cap * tanh(kLogits) + mask) | named(sum, unshared(kLogits + bias + mask)))), value),
    .holds = holds,
    .rewrite = rewrite,
};

}  // namespace weebill::graph::patterns
