#pragma once

#include "builder/expressions.h"

namespace weebill::builder {

/// As NumPy's.
Tensor einsum(std::string_view given_equation, const Tensors& inputs);

}  // namespace weebill::builder
