#include "graph/primitives/softmax.h"

#include "backends/reference/formula.h"

namespace weebill::backends::reference {

template <>
void formula<kSoftmax>(Call& node) {
  Reals reals = node.reals();
  const size_t width = node.input().shape.from_end(0);
  for (size_t first = 0; first < reals.size(); first += width) softmax_in_place({&reals[first], width});
  node.give(reals);
}

}  // namespace weebill::backends::reference
