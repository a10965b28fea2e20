// Tensors as the public headers describe them.
#pragma once

#include <weebill.h>

#include "graph/shape.h"
#include "graph/type.h"

namespace weebill::formats {

/// It has no names.
weebill_tensor describe(const graph::Type& type, const graph::Shape& shape);
const char* type_name(weebill_type type);

}  // namespace weebill::formats
