// Tensors as the public headers describe them.
#pragma once

#include <weebill.h>

#include "graph/shape.h"
#include "graph/type.h"

namespace weebill {

/// It has no names.
weebill_tensor describe(const graph::Type& type, const graph::PartialShape& shape);

}  // namespace weebill
