#include "formats/tflite/call.h"
#include "formats/tflite/flexible_options.h"
#include "graph/primitives/non_max_suppression.h"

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

}  // namespace

Translations custom_detection_operators() {
  static constexpr Translation kRows[] = {
      {"TFLite_Detection_PostProcess", {1, 1}, detection},
  };
  return kRows;
}

}  // namespace weebill::formats::tflite
