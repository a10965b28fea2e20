#include "model/description.h"

#include <algorithm>

namespace weebill {

weebill_tensor describe(const graph::Type& type, const graph::Shape& shape) {
  weebill_tensor tensor{"",
                        "",
                        facts(type.element).public_type(),
                        static_cast<int32_t>(shape.rank),
                        {},
                        {},
                        {type.zero_point, type.scaling == graph::Scaling::kPerTensor ? type.scale : 0}};
  for (size_t axis = 0; shape.has_rank() && axis < shape.rank; ++axis)
    tensor.shape[axis] = shape[axis] == graph::kUnknown ? -1 : static_cast<int64_t>(shape[axis]);
  std::ranges::fill(tensor.symbols, "");
  return tensor;
}

}  // namespace weebill
