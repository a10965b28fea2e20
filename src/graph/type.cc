#include "graph/type.h"

#include <algorithm>
#include <cstdio>

namespace weebill::graph {
namespace {

const char* prefix_of(Scaling scaling) {
  switch (scaling) {
    case Scaling::kNone:
      break;
    case Scaling::kPerTensor:
      return "quantized ";
    case Scaling::kPerChannel:
      return "per-channel ";
    case Scaling::kPerBlock:
      return "blockwise ";
    case Scaling::kDynamic:
      return "dynamically quantized ";
  }
  return "";
}

}  // namespace

const float* numbers_of(Codebook codebook) {
  static constexpr float kNormal[] = {-1.0F,
                                      -0.6961928009986877F,
                                      -0.5250730514526367F,
                                      -0.39491748809814453F,
                                      -0.28444138169288635F,
                                      -0.18477343022823334F,
                                      -0.09105003625154495F,
                                      0.0F,
                                      0.07958029955625534F,
                                      0.16093020141124725F,
                                      0.24611230194568634F,
                                      0.33791524171829224F,
                                      0.44070982933044434F,
                                      0.5626170039176941F,
                                      0.7229568362236023F,
                                      1.0F};
  static constexpr float kSmall[] = {0.0F,  1.0F / 192,  2.0F / 3,  1.0F,  1.0F / 3,  0.5F,  1.0F / 6,  0.25F,
                                     -0.0F, -1.0F / 192, -2.0F / 3, -1.0F, -1.0F / 3, -0.5F, -1.0F / 6, -0.25F};
  return codebook == Codebook::kNone ? nullptr : codebook == Codebook::kNormalFloat ? kNormal : kSmall;
}

Clamp Clamp::then(Clamp next) const {
  return {std::clamp(min, next.min, next.max), std::clamp(max, next.min, next.max)};
}

xnn_datatype Type::datatype() const {
  if (scaling == Scaling::kNone) return facts(element).plain;
  return scaling == Scaling::kPerTensor ? facts(element).quantized : xnn_datatype_invalid;
}

Clamp Type::stored(Clamp clamp) const {
  if (!is_quantized_byte()) return clamp;
  const float lowest = element == Element::kInt8 ? INT8_MIN : 0;
  const auto quantize = [&](float bound) {
    return std::clamp(std::nearbyint(bound * (1 / scale)) + static_cast<float>(zero_point), lowest, lowest + UINT8_MAX);
  };
  return {quantize(clamp.min), quantize(clamp.max)};
}

Type::Text Type::text() const {
  Text text{};
  std::snprintf(text.characters, sizeof(text), "%s%s", prefix_of(scaling), facts(element).name);
  return text;
}

}  // namespace weebill::graph
