#pragma once

#include "builder/expressions.h"

namespace weebill::builder {

/// The first `bins` of the transform of signals [..., length, parts], which have a real part, or that and an imaginary
/// one. It gives both.
Tensor fourier_transform(Tensor x, Tensor bins, bool is_inverse = false);

}  // namespace weebill::builder
