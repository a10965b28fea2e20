// ArgMax, ArgMin, TopK and NonMaxSuppression.
#include "graph/primitives/top_k.h"
#include "formats/onnx/operators/operators.h"
#include "graph/primitives/non_max_suppression.h"

namespace weebill::formats::onnx {
namespace {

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
    {"NonMaxSuppression", suppress},
    {"TopK", top_k},
};

}  // namespace

Translations top_k_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
