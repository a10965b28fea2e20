#include "graph/type.h"

#include <algorithm>
#include <cstdio>

namespace weebill::graph {
namespace {

struct ElementFacts {
  const char* name;
  uint8_t bits;
  xnn_datatype plain = xnn_datatype_invalid;
  xnn_datatype quantized = xnn_datatype_invalid;
};

constexpr ElementFacts kElements[] = {
    {"undefined", 0},
    {"FP32", 32, xnn_datatype_fp32},
    {"FP16", 16, xnn_datatype_fp16},
    {"BF16", 16, xnn_datatype_bf16},
    {"INT4", 4},
    {"INT8", 8, xnn_datatype_invalid, xnn_datatype_qint8},
    {"UINT8", 8, xnn_datatype_invalid, xnn_datatype_quint8},
    {"INT16", 16},
    {"INT32", 32, xnn_datatype_int32},
    {"INT64", 64},
    {"bool", 8},
};

const ElementFacts& facts(Element element) { return kElements[static_cast<size_t>(element)]; }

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
  constexpr const char* kScalings[] = {"", "quantized ", "per-channel ", "blockwise ", "dynamically quantized "};
  Text text{};
  std::snprintf(text.characters, sizeof(text), "%s%s", kScalings[static_cast<size_t>(scaling)], facts(element).name);
  return text;
}

}  // namespace weebill::graph
