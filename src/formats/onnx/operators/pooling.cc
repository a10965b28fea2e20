// The pooling operators.
#include "formats/onnx/operators/operators.h"
#include "graph/primitives/max_indices.h"

namespace weebill::formats::onnx {
namespace {

Tensor pooling(Call& c, Pooling kind, Tensor x) {
  const Sliding sliding = sliding_of(c, c.required("kernel_shape").integers);
  const size_t rank = sliding.axes.size() + 2;
  return to_channels_first(pool(kind, to_channels_last(x, rank), sliding, c.flag("ceil_mode")), rank);
}

Results max_pooling(Call& c) {
  const Tensor maxima = pooling(c, Pooling::kMaximum, c[0]);
  graph::MaxIndicesAttributes attributes{{}, c.flag("storage_order") ? 1U : 0U};
  if (!c.wants(1)) return maxima;
  Sliding sliding = sliding_of(c, c.integers("kernel_shape"));
  sliding.settle(to_channels_last(c[0], sliding.axes.size() + 2));
  attributes.same = static_cast<graph::MaxIndicesAttributes::Same>(sliding.same);
  std::ranges::transform(sliding.axes, attributes.axes, [](const Sliding::Axis& axis) {
    return graph::MaxIndicesAttributes::Axis{static_cast<size_t>(axis.taps), static_cast<size_t>(axis.stride),
                                             static_cast<size_t>(axis.dilation), static_cast<size_t>(axis.before)};
  });
  return Tensors{maxima, apply(graph::kMaxIndices, attributes, {c[0], maxima}, Type{Element::kInt64})};
}

Results lp_pooling(Call& c) {
  const auto p = static_cast<double>(c.integer("p", 2));
  return power(pooling(c, Pooling::kSum, power(unary(xnn_unary_abs, c[0]), p)), 1 / p);
}

constexpr Translation kTranslations[] = {
    {"AveragePool",
     [](Call& c) -> Results {
       return pooling(c, c.flag("count_include_pad") ? Pooling::kAverageWithPadding : Pooling::kAverage, c[0]);
     }},
    {"GlobalAveragePool",
     [](Call& c) -> Results { return reduce(Reduction::kMean, c[0], axes_from(c[0], 2), true, false); }},
    {"GlobalMaxPool",
     [](Call& c) -> Results { return reduce(Reduction::kMaximum, c[0], axes_from(c[0], 2), true, false); }},
    {"LpPool", lp_pooling},
    {"MaxPool", max_pooling},
};

}  // namespace

Translations pooling_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
