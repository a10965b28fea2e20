#include "graph/primitives/dequantize.h"

#include "backends/reference/formula.h"

namespace weebill::backends::reference {

template <>
void formula<kDequantize>(Call& node) {
  node.give(node.reals());
}

}  // namespace weebill::backends::reference
