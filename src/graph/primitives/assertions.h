// What a format demands of its operands, where the ops that stand for its operator would take more.
#pragma once

#include "graph/primitives/support/axes.h"

namespace weebill::graph {

struct EnsureShapeAttributes {
  /// Those that the sizes are for. Without any, the sizes are the whole shape.
  AxisList axes;
  /// Whether it is enough that the tensor broadcasts to the whole shape.
  uint64_t may_broadcast = 0;
};

void name_fields(auto& f, EnsureShapeAttributes& a) {
  f("may_broadcast", a.may_broadcast, uint64_t{0}, uint64_t{1});
  name_fields(f, a.axes);
}

/// Gives its first input, which must have the sizes that the second lists. A negative size is any.
extern const Primitive<"ensure_shape", EnsureShapeAttributes> kEnsureShape;

/// Takes bools and a sentence in UINT8. It gives a true scalar if all of them are true, and otherwise fails with that.
extern const Primitive<"assert"> kAssert;

}  // namespace weebill::graph
