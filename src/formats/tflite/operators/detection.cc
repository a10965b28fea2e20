#include "builder/control_flow.h"
#include "formats/tflite/call.h"
#include "formats/tflite/flexible_options.h"
#include "graph/primitives/non_max_suppression.h"
#include "graph/primitives/top_k.h"

namespace weebill::formats::tflite {
namespace {

Results detection(Call& c) {
  const FlexibleOptions options(c.custom_options());
  const auto number = [&](const char* name) { return options.number(name); };
  const auto count = [&](const char* name) {
    return static_cast<uint32_t>(number(name) >= 1 ? std::min<double>(number(name), INT32_MAX) : 0);
  };
  const auto pair = [&](const char* first, const char* second) {
    const auto one = [&](const char* name) {
      return expand_dims(c.builder.scalar(number(name), Element::kFloat), {0});
    };
    return concatenate({one(first), one(second)});
  };
  const Tensors codes = split(slice(c[0], -1, 0, 4), -1, 2);
  const Tensors anchors = split(ensure_shape(c[2], concatenate({size_of(c.stored(0), 1), c.builder.list({4})})), -1, 2);
  const Tensor centres = codes[0] / pair("y_scale", "x_scale") * anchors[1] + anchors[0];
  const Tensor halves = unary(xnn_unary_exp, codes[1] / pair("h_scale", "w_scale")) * anchors[1] * 0.5;
  const uint32_t per_class = options.has("detections_per_class") ? count("detections_per_class") : 100;
  return c.builder.add(graph::kDetect,
                       {count("num_classes"), count("max_detections"), number("use_regular_nms") != 0 ? per_class : 0,
                        count("max_classes_per_detection"), static_cast<float>(number("nms_score_threshold")),
                        static_cast<float>(number("nms_iou_threshold"))},
                       {concatenate({centres - halves, centres + halves}, -1), c[1]},
                       std::vector(4, Type{Element::kFloat}));
}

/// Takes the best box again and again, and lowers the scores of those that overlap it. Gives their places and scores.
Tensors suppress_softly(Call& c, Tensor boxes, Tensor most, Tensor sigma) {
  const Tensors corners = split(boxes, 1, 2);
  const Tensor lows = minimum(corners[0], corners[1]);
  const Tensor highs = maximum(corners[0], corners[1]);
  const auto area_of = [](Tensor sides) { return reduce(Reduction::kProduct, maximum(sides, 0), {1}, false); };
  const Tensor areas = area_of(highs - lows);
  const Tensor sharpness = where(less(0, sigma), -0.5 / sigma, 0);
  const auto has_candidates = [&](Tensor scores) {
    return reduce(Reduction::kMaximum, less(c[4], scores), {}, false, true);
  };
  const Tensor first = where(less(c[4], c[1]), c[1], -INFINITY);
  const Tensors results = repeat(most, has_candidates(first), {first}, [&](Tensor, const Tensors& scores) {
    const Tensor best = as_scalar(apply(graph::kArgExtreme, {0, 1, 0}, {scores[0]}, Type{Element::kInt64}));
    const Tensor shared = area_of(minimum(highs, gather(highs, best)) - maximum(lows, gather(lows, best)));
    const Tensor overlaps = where(less(0, shared), shared / (areas + gather(areas, best) - shared), 0);
    const Tensor lowered = scores[0] * unary(xnn_unary_exp, sharpness * overlaps * overlaps);
    const Tensor stays =
        minimum(less(equal(count_to(size_of(boxes, 0)), best), less(overlaps, c[3])), less(c[4], lowered));
    const Tensor next = where(stays, lowered, -INFINITY);
    return Iteration{{next}, has_candidates(next), {best, gather(scores[0], best)}};
  });
  return {results[1], results[2]};
}

/// Its inputs are the boxes, their scores, the most to keep, the least overlap that drops a box, the score at which one
/// is dropped, and maybe the sigma of soft suppression.
Results suppress(Call& c) {
  const Tensor boxes = ensure_shape(c[0], concatenate({size_of(ensure_rank(c[1], 1), 0), c.builder.list({4})}));
  const Tensor most = as_list(c.stored(2));
  const Tensor sigma = c.stored(5) ? as_scalar(c[5]) : Operand(0).beside(boxes);
  Tensors kept;
  if (const double overlap = c[3].number().value_or(0); sigma.number() == 0 && overlap > 0 && overlap <= 1) {
    const Tensor highest_kept = Operand(std::nextafter(static_cast<float>(overlap), 0.0F)).beside(boxes);
    const Tensor places =
        pick(apply(graph::kSuppress, {}, {expand_dims(boxes, {0}), expand_dims(c[1], {0, 1}), most, highest_kept, c[4]},
                   Type{Element::kInt64}),
             1, 2);
    kept = {places, gather(c[1], places)};
  } else {
    kept = suppress_softly(c, boxes, most, sigma);
  }
  Tensors results = {with_length(kept[0], 0, most), as_scalar(size_of(kept[0], 0))};
  if (c.stored(5)) results.insert(results.begin() + 1, with_length(kept[1], 0, most));
  return results;
}

}  // namespace

Translations detection_operators() {
  static constexpr Translation kRows[] = {
      {"NON_MAX_SUPPRESSION_V4", {1, 1}, suppress},
      {"NON_MAX_SUPPRESSION_V5", {1, 1}, suppress},
  };
  return kRows;
}

Translations custom_detection_operators() {
  static constexpr Translation kRows[] = {
      {"TFLite_Detection_PostProcess", {1, 1}, detection},
  };
  return kRows;
}

}  // namespace weebill::formats::tflite
