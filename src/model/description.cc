#include "model/description.h"

#include <algorithm>

namespace weebill {

weebill_tensor describe(const graph::Type& type, const graph::PartialShape& shape) {
  weebill_tensor tensor{"",
                        "",
                        facts(type.element).public_type(),
                        shape.has_rank() ? static_cast<int32_t>(shape.least_rank()) : -1,
                        {},
                        {},
                        {type.zero_point, type.scaling == graph::Scaling::kPerTensor ? type.scale : 0}};
  for (int32_t axis = 0; axis < tensor.rank; ++axis)
    tensor.shape[axis] = shape.size(axis) == graph::kUnknown ? -1 : static_cast<int64_t>(shape.size(axis));
  std::ranges::fill(tensor.symbols, "");
  return tensor;
}

}  // namespace weebill
