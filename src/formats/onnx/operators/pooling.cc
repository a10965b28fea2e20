// The pooling operators, and MaxUnpool.
#include "builder/indexing.h"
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

/// sum(terms) adds up each window.
template <class Sum>
Tensor pool_norms(Call& c, Sum sum) {
  const double p = c.opset < 2 ? c.real("p", 2) : static_cast<double>(c.integer("p", 2));
  return power(sum(power(unary(xnn_unary_abs, c[0]), p)), 1 / p);
}

Tensor pool_globally(Reduction operation, Tensor x) { return reduce(operation, x, axes_from(x, 2), true, false); }

Results unpooling(Call& c) {
  const Sliding sliding = sliding_of(c, c.required("kernel_shape").integers);
  const Tensor x = ensure_rank(c[0], sliding.axes.size() + 2);
  Tensors sizes = {size_of(x, 0), size_of(x, 1)};
  for (const Sliding::Axis& axis : sliding.axes) {
    sizes.push_back((size_of(x, std::ssize(sizes)) - 1) * static_cast<double>(axis.stride) +
                    static_cast<double>(axis.reach() - axis.before - axis.after));
  }
  const Tensor zeros = filled(c[2] ? ensure_shape(c[2], rank_of(x)) : concatenate(sizes), 0, x.element());
  return reshape(scatter(flatten(zeros, {}), ensure_shape(c[1], shape_of(x)), x), shape_of(zeros));
}

constexpr Translation kTranslations[] = {
    {"AveragePool",
     [](Call& c) -> Results {
       return pooling(c, c.flag("count_include_pad") ? Pooling::kAverageWithPadding : Pooling::kAverage, c[0]);
     }},
    {"GlobalAveragePool", [](Call& c) -> Results { return pool_globally(Reduction::kMean, c[0]); }},
    {"GlobalLpPool",
     [](Call& c) -> Results {
       return pool_norms(c, [](Tensor terms) { return pool_globally(Reduction::kSum, terms); });
     }},
    {"GlobalMaxPool", [](Call& c) -> Results { return pool_globally(Reduction::kMaximum, c[0]); }},
    {"LpPool",
     [](Call& c) -> Results { return pool_norms(c, [&](Tensor terms) { return pooling(c, Pooling::kSum, terms); }); }},
    {"MaxPool", max_pooling},
    {"MaxUnpool", unpooling},
};

}  // namespace

Translations pooling_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
