#include <algorithm>

#include "builder/windows.h"
#include "formats/tflite/call.h"
#include "graph/primitives/top_k.h"

namespace weebill::formats::tflite {
namespace {

template <Reduction kOperation>
Results reduction(Call& c) {
  const bool picks = kOperation == Reduction::kMaximum || kOperation == Reduction::kMinimum;
  const Tensor x = picks ? c.in_output_scale(0) : c[0];
  if (x.shape().has_rank(0)) return x;
  Tensor axes = c.stored(1);
  if (std::optional<Integers> known = axes.integers(); known && x.shape().has_rank()) {
    // An axis may be listed twice.
    for (int64_t& axis : *known) axis += axis < 0 ? static_cast<int64_t>(x.rank()) : 0;
    std::ranges::sort(*known);
    known->erase(std::unique(known->begin(), known->end()), known->end());
    axes = c.builder.list(*known);
  }
  return reduce(kOperation, x, axes, c.options<schema::Reducer>().keeps_dims(), false);
}

template <class Options>
Results arg_extreme(Call& c) {
  constexpr bool kLargest = std::is_same_v<Options, schema::ArgMax>;
  c.require_index_type(c.options<Options>().type());
  const auto axis = static_cast<int32_t>(c.constants(1, 1)[0]);
  return squeeze(apply(graph::kArgExtreme, {axis, kLargest, 0}, {c.stored(0)}, Type{c.outputs[0].element}), {axis});
}

Results top_k(Call& c) {
  const Tensor x = c.plain(0);
  return c.builder.add(graph::kTopK, {-1, 1, 0}, {x, as_list(c.stored(1))}, {x.type(), {Element::kInt64}});
}

Results cumulative(Call& c) {
  const auto& options = c.options<schema::Cumsum>();
  return apply(graph::kCumulativeSum, {options.is_exclusive(), options.is_reversed()}, {c[0], c.stored(1)});
}

/// Its inputs are the tensor, the first term, and each axis's taps, stride and dilation.
Results reduce_windows(Call& c) {
  using Pair = std::pair<Reduction, Elementwise>;
  constexpr Pair kFunctions[] = {
      {Reduction::kSum, Elementwise::kAdd},         {Reduction::kProduct, Elementwise::kMultiply},
      {Reduction::kMinimum, Elementwise::kMinimum}, {Reduction::kMaximum, Elementwise::kMaximum},
      {Reduction::kMinimum, Elementwise::kMinimum}, {Reduction::kMaximum, Elementwise::kMaximum}};
  const schema::ReduceWindow* const options = c.op.later_options_as_ReduceWindow();
  const size_t function = options == nullptr ? SIZE_MAX : static_cast<size_t>(options->function()) - 1;
  if (function >= std::size(kFunctions)) unsupported("its function is not supported");
  Tensor x = c.plain(0);
  const size_t rank = x.rank();
  for (int64_t axis = 0; std::cmp_less(axis, rank); ++axis) {
    const Sliding sliding{{{c.constants(2, rank)[axis], c.constants(3, rank)[axis], c.constants(4, rank)[axis]}}};
    sliding.validate();
    const Sliding::Axis& window = sliding.axes[0];
    if (std::cmp_less(x.shape().size(axis), window.reach()) && x.shape().size(axis) != kUnknown) {
      x = slice(x, axis, 0, 0);
    } else if (window.taps != 1 || window.stride != 1) {
      x = reduce(kFunctions[function].first, gather_windows(x, axis, c.builder.list({window.taps}), window), {axis},
                 false);
    }
  }
  return binary(kFunctions[function].second, x, as_scalar(c.plain(1)));
}

Results softmax_with_beta(Call& c) {
  const float beta = c.options<schema::Softmax>().beta();
  return softmax(beta == 1 ? c[0] : c[0] * beta, -1);
}

Results l2_normalization(Call& c) {
  c.fused<schema::L2Norm>();
  return c[0] /
         maximum(unary(xnn_unary_square_root, reduce(Reduction::kSum, unary(xnn_unary_square, c[0]), {-1})), 1e-6);
}

Results local_response(Call& c) {
  const auto& options = c.options<schema::LocalResponseNormalization>();
  return normalize_locally(c[0], -1, options.radius(), options.radius(), options.bias(), options.alpha(),
                           options.beta());
}

}  // namespace

Translations reduce_and_normalize_operators() {
  static constexpr Translation kRows[] = {
      {"ARG_MAX", {1, 3}, arg_extreme<schema::ArgMax>},
      {"ARG_MIN", {1, 3}, arg_extreme<schema::ArgMin>},
      {"CUMSUM", {1, 1}, cumulative},
      {"L2_NORMALIZATION", {1, 2}, l2_normalization},
      {"LOCAL_RESPONSE_NORMALIZATION", {1, 1}, local_response},
      {"LOG_SOFTMAX", {1, 2}, [](Call& c) -> Results { return log_softmax(c[0], -1); }},
      {"MEAN", {1, 3}, reduction<Reduction::kMean>},
      {"REDUCE_ALL", {1, 1}, reduction<Reduction::kMinimum>},
      {"REDUCE_ANY", {1, 1}, reduction<Reduction::kMaximum>},
      {"REDUCE_MAX", {1, 3}, reduction<Reduction::kMaximum>},
      {"REDUCE_MIN", {1, 3}, reduction<Reduction::kMinimum>},
      {"REDUCE_PROD", {1, 2}, reduction<Reduction::kProduct>},
      {"REDUCE_WINDOW", {1, 1}, reduce_windows},
      {"SOFTMAX", {1, 4}, softmax_with_beta},
      {"SUM", {1, 2}, reduction<Reduction::kSum>},
      {"TOPK_V2", {1, 3}, top_k},
  };
  return kRows;
}

}  // namespace weebill::formats::tflite
