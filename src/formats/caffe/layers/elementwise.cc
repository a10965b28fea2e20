// Activations, arithmetic and reductions.
#include "formats/caffe/call.h"
#include "graph/primitives/top_k.h"

namespace weebill::formats::caffe {
namespace {

template <xnn_unary_operator kOperation>
Results of_one(Call& c) {
  c.ignore({{"engine", 1}});
  return unary(kOperation, c[0]);
}

Tensor times(Tensor x, double factor) { return factor == 1 ? x : x * factor; }

/// shift + scale × x, with which Exp, Log and Power begin.
Tensor stretched(Call& c) {
  const Tensor y = times(c[0], c.real({"scale", 2}, 1));
  const float shift = c.real({"shift", 3}, 0);
  return shift == 0 ? y : y + shift;
}

double log_of_base(Call& c) {
  const double base = c.real({"base", 1}, -1);
  if (base != -1 && !(base > 0)) refuse("its base is not positive");
  return base == -1 ? 1 : std::log(base);
}

Tensor rectify(Call& c) {
  c.ignore({{"engine", 2}});
  const float slope = c.real({"negative_slope", 1}, 0);
  return slope == 0 ? clamp(c[0], {.min = 0}) : unary(xnn_unary_leaky_relu, c[0], slope);
}

/// Faster R-CNN's fork may scale at the test, and not in training.
Results dropout(Call& c) {
  const double kept = 1 - c.real({"dropout_ratio", 1}, 0.5F);
  return times(c[0], c.flag({"scale_train", 2}, true) ? 1 : kept);
}

Results combine(Call& c) {
  constexpr Elementwise kOperations[] = {Elementwise::kMultiply, Elementwise::kAdd, Elementwise::kMaximum};
  c.ignore({{"stable_prod_grad", 3}});
  const Elementwise operation = kOperations[c.choice({"operation", 1}, {"PROD", "SUM", "MAX"}, 1)];
  std::vector<float> factors = c.reals({"coeff", 2});
  if (!factors.empty() && (factors.size() != c.inputs.size() || operation != Elementwise::kAdd))
    refuse("only a sum has coefficients, and one for each bottom");
  factors.resize(c.inputs.size(), 1);
  Tensor y = times(c[0], factors[0]);
  for (size_t index = 1; index < factors.size(); ++index)
    y = binary(operation, y, times(ensure_within(c[index], y), factors[index]));
  return y;
}

Results reduction(Call& c) {
  const size_t operation = c.choice({"operation", 1}, {"", "SUM", "ASUM", "SUMSQ", "MEAN"}, 1);
  const Tensor terms =
      operation == 2 || operation == 3 ? unary(operation == 2 ? xnn_unary_abs : xnn_unary_square, c[0]) : c[0];
  const Tensor axes = axes_from(c[0], c.integer({"axis", 2}, 0));
  return times(reduce(operation == 4 ? Reduction::kMean : Reduction::kSum, terms, axes, false, false),
               c.real({"coeff", 3}, 1));
}

/// With an axis, it gives the indices or else the values. Without one, it has a row of each for every image.
Results largest(Call& c) {
  const bool gives_values = c.flag({"out_max_val", 1}, false);
  const bool has_axis = c.has({"axis", 3});
  const auto axis = static_cast<int32_t>(std::clamp<int64_t>(c.integer({"axis", 3}, 2), INT32_MIN, INT32_MAX));
  const Tensor x = has_axis ? c[0] : flatten(c[0], {1, 1});
  const int64_t count = c.integer({"top_k", 2}, 1);
  const Tensors found = count == 1 && !gives_values
                            ? Tensors{{}, apply(graph::kArgExtreme, {axis, 1, 0}, {x}, Type{Element::kInt64})}
                            : c.builder.add(graph::kTopK, {axis, 1, 0}, {x, c.builder.list({count})},
                                            {{Element::kFloat}, {Element::kInt64}});
  const Tensor indices = cast(found[1], Element::kFloat);
  if (has_axis) return gives_values ? found[0] : indices;
  const Tensor rows = gives_values ? concatenate({indices, found[0]}, 1) : indices;
  return reshape(rows, concatenate({shape_of(rows), filled(maximum(rank_of(c[0]) - 3, 0), 1, Element::kInt64)}));
}

Results probabilities(Call& c) {
  c.ignore({{"engine", 1}});
  return softmax(c[0], c.integer({"axis", 2}, 1));
}

constexpr Translation kRows[] = {
    {"AbsVal", of_one<xnn_unary_abs>},
    {"ArgMax", largest, {"argmax_param", 103}, 23},
    {"BNLL", [](Call& c) -> Results { return softplus(c[0]); }},
    {"Clip",
     [](Call& c) -> Results { return clamp(c[0], {c.real({"min", 1}, -INFINITY), c.real({"max", 2}, INFINITY)}); },
     {"clip_param", 148}},
    {"Dropout", dropout, {"dropout_param", 108}, 12},
    {"ELU", [](Call& c) -> Results { return unary(xnn_unary_elu, c[0], c.real({"alpha", 1}, 1)); }, {"elu_param", 140}},
    {"Eltwise", combine, {"eltwise_param", 110}, 24, SIZE_MAX},
    {"Exp",
     [](Call& c) -> Results { return unary(xnn_unary_exp, times(stretched(c), log_of_base(c))); },
     {"exp_param", 111},
     41},
    {"Log",
     [](Call& c) -> Results { return times(unary(xnn_unary_log, stretched(c)), 1 / log_of_base(c)); },
     {"log_param", 134}},
    {"Power",
     [](Call& c) -> Results { return power(stretched(c), c.real({"power", 1}, 1)); },
     {"power_param", 122},
     21},
    {"ReLU", [](Call& c) -> Results { return rectify(c); }, {"relu_param", 123}, 30},
    {"ReLU6", [](Call& c) -> Results { return clamp(rectify(c), {.max = 6}); }, {"relu6_param", 0}},
    {"Reduction", reduction, {"reduction_param", 136}},
    {"Sigmoid", of_one<xnn_unary_sigmoid>, {"sigmoid_param", 124}, 38},
    {"Softmax", probabilities, {"softmax_param", 125}, 39},
    {"Swish",
     [](Call& c) -> Results { return c[0] * unary(xnn_unary_sigmoid, times(c[0], c.real({"beta", 1}, 1))); },
     {"swish_param", 147}},
    {"TanH", of_one<xnn_unary_tanh>, {"tanh_param", 127}, 37},
    {"Threshold",
     [](Call& c) -> Results { return cast(less(c.real({"threshold", 1}, 0), c[0]), Element::kFloat); },
     {"threshold_param", 128},
     25},
};

}  // namespace

Translations elementwise_layers() { return kRows; }

}  // namespace weebill::formats::caffe
