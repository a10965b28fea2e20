// The Reduce operators, and the cumulative ones.
#include <cfloat>

#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

using enum Reduction;

Tensor reduce_as_told(Call& c, Reduction operation, Tensor x, bool may_drop_axes = true) {
  return reduce(operation, x, c.list("axes", 1), c.flag("keepdims", true) || !may_drop_axes,
                !c.flag("noop_with_empty_axes"));
}

Results norm(Call& c) {
  if (!c[0].type().is_real()) return reduce_as_told(c, kNorm, c[0]);
  return unary(xnn_unary_square_root, reduce_as_told(c, kSum, unary(xnn_unary_square, c[0])));
}

Tensor in_64_bits(Tensor x) { return x.type().bits() == 64 ? x : cast(x, Element::kInt64); }

Results log_sum(Call& c) {
  if (c[0].type().is_real()) return unary(xnn_unary_log, reduce_as_told(c, kSum, c[0]));
  // The whole part of a logarithm is how many powers of e its number reaches.
  const Tensor sums = reduce_as_told(c, kSum, in_64_bits(c[0]));
  Integers powers;
  for (int exponent = 1; std::exp(exponent) < (sums.element() == Element::kUint64 ? 0x1p64 : 0x1p63); ++exponent)
    powers.push_back(static_cast<int64_t>(static_cast<uint64_t>(std::ceil(std::exp(exponent)))));
  const Tensor reached =
      binary(Elementwise::kLessOrEqual, cast(c.builder.list(powers), sums.element()), reshape(sums, {-1, 1}));
  return reshape(reduce(kSum, cast(reached, c[0].element()), {1}), shape_of(sums));
}

Results log_sum_exp(Call& c) {
  const bool is_real = c[0].type().is_real();
  const Tensor x = is_real ? c[0] : in_64_bits(c[0]);
  // An infinite maximum would cancel itself into NaN.
  Tensor largest = reduce_as_told(c, kMaximum, x, false);
  const double limit = x.element() == Element::kDouble ? DBL_MAX : FLT_MAX;
  if (is_real) largest = minimum(maximum(largest, -limit), limit);
  const Tensor weights =
      unary(xnn_unary_exp, is_real ? x - largest : 0 - at_least_fp32(cast(largest - x, Element::kUint64)));
  const Tensor excess = unary(xnn_unary_log, reduce_as_told(c, kSum, weights, false));
  if (is_real) return reduce_as_told(c, kSum, excess + largest);
  // An integer result is rounded towards 0. Weights too small to change the sum still make it more than its floor.
  const Tensor floor = largest + cast(excess, x.element());
  const Tensor terms = reduce_as_told(c, kSum, cast(less(0, weights), x.element()), false);
  return cast(reduce_as_told(c, kSum, where(less(floor, 0), floor + minimum(terms - 1, 1), floor)), c[0].element());
}

using Accumulation = graph::CumulativeSumAttributes::Operation;

template <Accumulation kOperation>
Results cumulative(Call& c) {
  return apply(graph::kCumulativeSum, {c.flag("exclusive"), c.flag("reverse"), kOperation}, {c[0], c[1]});
}

constexpr Translation kTranslations[] = {
    {"CumProd", cumulative<Accumulation::kMultiply>},
    {"CumSum", cumulative<Accumulation::kAdd>},
    {"LogCumSumExp",
     [](Call& c) -> Results {
       return cumulative_sum(c[0], c.integer("axis", 0), {false, false, Accumulation::kAddLogarithms});
     }},
    {"ReduceL1", [](Call& c) -> Results { return reduce_as_told(c, kSum, unary(xnn_unary_abs, c[0])); }},
    {"ReduceL2", norm},
    {"ReduceLogSum", log_sum},
    {"ReduceLogSumExp", log_sum_exp},
    {"ReduceMax", [](Call& c) -> Results { return reduce_as_told(c, kMaximum, c[0]); }},
    {"ReduceMean", [](Call& c) -> Results { return reduce_as_told(c, kMean, c[0]); }},
    {"ReduceMin", [](Call& c) -> Results { return reduce_as_told(c, kMinimum, c[0]); }},
    {"ReduceProd", [](Call& c) -> Results { return reduce_as_told(c, kProduct, c[0]); }},
    {"ReduceSum", [](Call& c) -> Results { return reduce_as_told(c, kSum, c[0]); }},
    {"ReduceSumSquare", [](Call& c) -> Results { return reduce_as_told(c, kSum, unary(xnn_unary_square, c[0])); }},
};

}  // namespace

Translations reduce_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
