#include "formats/description.h"

#include <algorithm>

namespace weebill::formats {
namespace {

using graph::Element;

constexpr std::pair<Element, const char*> kTypes[] = {{Element::kNone, "an unknown type"},
                                                      {Element::kFloat, "float32"},
                                                      {Element::kHalf, "float16"},
                                                      {Element::kInt8, "int8"},
                                                      {Element::kUint8, "uint8"},
                                                      {Element::kInt16, "int16"},
                                                      {Element::kInt32, "int32"},
                                                      {Element::kInt64, "int64"},
                                                      {Element::kBool, "bool"}};

}  // namespace

weebill_tensor describe(const graph::Type& type, const graph::Shape& shape) {
  const auto* found = std::ranges::find(kTypes, type.element, &std::pair<Element, const char*>::first);
  weebill_tensor tensor{"",
                        "",
                        static_cast<weebill_type>((found - kTypes) % std::size(kTypes)),
                        static_cast<int32_t>(shape.rank),
                        {},
                        {},
                        {type.zero_point, type.scaling == graph::Scaling::kPerTensor ? type.scale : 0}};
  for (size_t axis = 0; shape.has_rank() && axis < shape.rank; ++axis)
    tensor.shape[axis] = shape[axis] == graph::kUnknown ? -1 : static_cast<int64_t>(shape[axis]);
  std::ranges::fill(tensor.symbols, "");
  return tensor;
}

const char* type_name(weebill_type type) {
  return kTypes[static_cast<size_t>(type) < std::size(kTypes) ? static_cast<size_t>(type) : 0].second;
}

}  // namespace weebill::formats
