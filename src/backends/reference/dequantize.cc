#include "graph/primitives/dequantize.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

template <>
void formula<kDequantize>(Call& node) {
  const Reals table = node.reals();
  if (!node.has_input(1)) return node.give(table);
  const Shape& shape = node.input().shape;
  const size_t width = shape.product(1, shape.rank);
  Reals rows;
  for (const int64_t index : node.integers(1))
    std::copy_n(&table[counted_from_start(index, shape[0]) * width], width, std::back_inserter(rows));
  node.give(rows);
}

}  // namespace weebill::backends::reference
