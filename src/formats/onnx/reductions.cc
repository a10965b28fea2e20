// The operators that reduce, rank and select.
#include <cfloat>

#include "formats/onnx/call.h"
#include "graph/primitives/cumulative_sum.h"
#include "graph/primitives/non_max_suppression.h"
#include "graph/primitives/top_k.h"

namespace weebill::formats::onnx {
namespace {

using enum Reduction;

Tensor reduce_as_told(Call& c, Reduction operation, Tensor x, bool may_drop_axes = true) {
  return reduce(operation, x, c.list("axes", 1), c.flag("keepdims", true) || !may_drop_axes,
                !c.flag("noop_with_empty_axes"));
}

Results log_sum_exp(Call& c) {
  const Tensor x = cast(c[0], Element::kFloat);
  // An infinite maximum would cancel itself into NaN.
  const Tensor largest = clamp(reduce_as_told(c, kMaximum, x, false), {-FLT_MAX, FLT_MAX});
  const Tensor result =
      unary(xnn_unary_log, reduce_as_told(c, kSum, unary(xnn_unary_exp, x - largest), false)) + largest;
  return cast(reduce_as_told(c, kSum, result), c[0].element());
}

int32_t axis_of(Call& c, int64_t fallback) {
  return static_cast<int32_t>(std::clamp<int64_t>(c.integer("axis", fallback), INT32_MIN, INT32_MAX));
}

template <bool kLargest>
Results arg_extreme(Call& c) {
  const Tensor indices =
      apply(graph::kArgExtreme, {axis_of(c, 0), kLargest, static_cast<uint16_t>(c.flag("select_last_index"))}, {c[0]},
            Type{Element::kInt64});
  return c.flag("keepdims", true) ? indices : squeeze(indices, {axis_of(c, 0)});
}

Results top_k(Call& c) {
  c.ignore({"sorted"});
  return c.builder.add(graph::kTopK, {axis_of(c, -1), static_cast<uint16_t>(c.flag("largest", true)), 0},
                       {c[0], c.list("k", 1)}, {c[0].type(), {Element::kInt64}});
}

/// Before opset 13, the axis and all after it count as one.
template <Tensor (*kFunction)(Tensor, int64_t)>
Results over_axis(Call& c) {
  if (c.opset >= 13) return kFunction(c[0], c.integer("axis", -1));
  const int64_t axis = c.integer("axis", 1);
  if (c[0].shape().is_last_axis(axis)) return kFunction(c[0], -1);
  return reshape(kFunction(flatten(c[0], {axis}), -1), shape_of(c[0]));
}

Results suppress(Call& c) {
  Tensor boxes = c[0];
  if (c.flag("center_point_box")) {
    const Tensors halves = split(boxes, -1, 2);
    boxes = concatenate({halves[0] - halves[1] / 2, halves[0] + halves[1] / 2}, -1);
  }
  return apply(graph::kSuppress, {}, {boxes, c[1], c[2], c[3], c[4]}, Type{Element::kInt64});
}

constexpr Translation kTranslations[] = {
    {"ArgMax", arg_extreme<true>},
    {"ArgMin", arg_extreme<false>},
    {"CumSum",
     [](Call& c) -> Results {
       return apply(graph::kCumulativeSum, {c.flag("exclusive"), c.flag("reverse")}, {c[0], c[1]});
     }},
    {"LogSoftmax", over_axis<log_softmax>},
    {"NonMaxSuppression", suppress},
    {"ReduceL1", [](Call& c) -> Results { return reduce_as_told(c, kSum, unary(xnn_unary_abs, c[0])); }},
    {"ReduceL2",
     [](Call& c) -> Results {
       return unary(xnn_unary_square_root, reduce_as_told(c, kSum, unary(xnn_unary_square, c[0])));
     }},
    {"ReduceLogSum", [](Call& c) -> Results { return unary(xnn_unary_log, reduce_as_told(c, kSum, c[0])); }},
    {"ReduceLogSumExp", log_sum_exp},
    {"ReduceMax", [](Call& c) -> Results { return reduce_as_told(c, kMaximum, c[0]); }},
    {"ReduceMean", [](Call& c) -> Results { return reduce_as_told(c, kMean, c[0]); }},
    {"ReduceMin", [](Call& c) -> Results { return reduce_as_told(c, kMinimum, c[0]); }},
    {"ReduceProd", [](Call& c) -> Results { return reduce_as_told(c, kProduct, c[0]); }},
    {"ReduceSum", [](Call& c) -> Results { return reduce_as_told(c, kSum, c[0]); }},
    {"ReduceSumSquare", [](Call& c) -> Results { return reduce_as_told(c, kSum, unary(xnn_unary_square, c[0])); }},
    {"Softmax", over_axis<softmax>},
    {"TopK", top_k},
};

}  // namespace

std::span<const Translation> reduction_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
