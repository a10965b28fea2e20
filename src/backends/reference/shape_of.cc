#include "graph/primitives/shape_of.h"

#include "backends/reference/formula.h"

namespace weebill::backends::reference {

template <>
void formula<kShapeOf>(Call& node) {
  const auto& [rank, order] = node.attributes<TransposeAttributes>();
  const Shape& shape = node.input().shape;
  Integers sizes(shape.begin(), shape.end());
  for (size_t axis = 0; axis < rank; ++axis) sizes[axis] = static_cast<int64_t>(shape[order[axis]]);
  node.give_exactly(sizes);
}

}  // namespace weebill::backends::reference
