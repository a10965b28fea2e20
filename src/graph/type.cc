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

Clamp Clamp::then(Clamp next) const {
  return {std::clamp(min, next.min, next.max), std::clamp(max, next.min, next.max)};
}

size_t Type::bits() const { return facts(element).bits; }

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
